"""A course's assignment in "Edit and run"."""

from playwright.sync_api import expect

from solutions import MINBPE, edited

IN_A_POOL = {
    "import regex as re": "import regex as re, multiprocessing, pickle, tiktoken, tqdm\n"
    "from concurrent.futures import ProcessPoolExecutor",
    "sum(map(": "sum(multiprocessing.Pool().map(",
}


def test_assignments_are_checked_and_no_code_is_lost(lab):
    page = lab.open(view="train", corpus="hug", panel="code").page
    editor = page.get_by_role("textbox", name="Python code")
    editor.press("ControlOrMeta+a")
    editor.press("Backspace")
    expect(editor).to_have_text("")
    page.keyboard.insert_text("mine = 1")
    editor.press("Tab")
    expect(editor).to_be_focused()
    editor.press("Escape")
    page.keyboard.press("Tab")
    expect(lab.button("Run")).to_be_focused()

    lab.click("minbpe")
    editor.press("ControlOrMeta+z")
    expect(editor).to_contain_text("class BasicTokenizer")
    lab.click("Run").expect("#verdict").to_contain_text("nothing to check yet")
    lab.upload("Open your code", {"a.py": MINBPE.replace("\n", "\r\n").encode("utf-8-sig")})
    expect(editor).to_contain_text("def count_pairs")
    lab.expect("#verdict").to_have_text("")
    lab.click("Run").expect("#verdict").to_contain_text("passes every check")

    lab.click("CS336").expect("#checks").to_have_count(0)
    wrong_ties = edited("cs336", IN_A_POOL | {"(counts[pair], pair)": "counts[pair]"})
    lab.upload("Open your code", {"b.py": wrong_ties.encode()})
    expect(editor).to_contain_text("multiprocessing")
    lab.click("Run").expect("#verdict").to_have_text("train_bpe is not right yet.")
    lab.expect("#checks .is-wrong").to_contain_text("The likely cause is the tie rule")
    lab.expect("#checks .is-right").to_have_count(3)

    lab.reload()
    expect(editor).to_contain_text("multiprocessing")
    lab.click("minbpe")
    expect(editor).to_contain_text("def count_pairs")
    expect(editor).not_to_contain_text("multiprocessing")
    lab.click("Textbook BPE")
    assert editor.text_content() == "    mine = 1"
