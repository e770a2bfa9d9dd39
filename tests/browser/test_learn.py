"""The lessons, and every claim that their prose makes."""

import re

from playwright.sync_api import expect

import bpelab
from bpelab import presets
from bpelab.text import byte_alphabet
from bpelab.web import examples
from buildsteps.workspace import ROOT
from references import tiktoken_encoding

GPT2, GPT4O = map(tiktoken_encoding, ["r50k_base", "o200k_base"])


def test_the_claims_hold_in_the_references():
    backwards = GPT4O.encode("lollipop"[::-1])
    assert GPT4O.decode(GPT4O.encode("lollipop")[::-1]) != "lollipop"[::-1]
    assert not set(backwards) & set(GPT4O.encode("lollipop"))
    assert len(GPT2.encode(" SolidGoldMagikarp")) == 1 < len(GPT2.encode("SolidGoldMagikarp"))
    assert byte_alphabet.spell(b" ") == "Ġ"
    code, uuid = (examples.ALTERNATIVES["split"][name]["text"] for name in ("indentation", "UUID"))
    assert len(GPT4O.encode(code)) < 0.8 * len(GPT2.encode(code))
    assert min(len(each.encode(uuid)) for each in (GPT2, GPT4O)) > len(uuid) / 2
    [blank_line] = GPT4O.encode("\n\n")
    assert blank_line in GPT4O.encode("two\n\nStep") and blank_line not in GPT4O.encode(
        "two.\n\nStep"
    )
    assert "slow" not in presets.find("sennrich").words


def test_a_walk_through_the_lessons(lab):
    page = lab.open(view="learn").page
    following = re.compile("^Next lesson")
    lab.click(re.compile("Why not letters"))
    text = lab.text.input_value()
    assert lab.ids() == GPT4O.encode(text)
    lab.slider.press("Home")
    assert len(lab.ids()) == len(text)
    lab.click("vocabulary")
    expect(page.get_by_role("note")).to_contain_text("fixed list of tokens")
    page.keyboard.press("Escape")

    lab.click(following).expect("#headline").to_contain_text("→ es")
    lab.expect("#tie").to_be_visible()
    merges = lab.click(following).page.locator("#merges").inner_text()
    lab.text.fill("slow " * 11)
    slow = bpelab.train(presets.find("sennrich").words, 10, "sennrich").tokenizer.encode("slow")
    assert len(slow) > 1 and lab.ids() == slow * 11
    assert page.locator("#merges").inner_text() == merges

    assert lab.click(following).ids() == GPT2.encode(lab.text.input_value())
    lab.expect("#widget .unknown").to_have_count(2)
    lab.expect("#inspector").to_contain_text("Ġ")
    lab.click(following).click("lollipop").expect("#widget").to_contain_text("in front: 2 tokens")
    lab.click(following).expect("#sentence").to_contain_text("Burmese")
    ratios = re.findall(r"\d+\.\d", lab.button(re.compile("^Burmese")).inner_text())
    assert 2 < float(ratios[0]) < float(ratios[1])
    lab.click("A UUID").expect("#aligned").to_be_visible()
    counts = lab.click(following).page.locator("#aligned .name b").all_inner_texts()
    assert len(set(counts)) == 3
    lab.click(following).expect("#sentence").to_contain_text("1 token under GPT-2")
    lab.click("A stop string").expect("#sentence").to_contain_text("miss 2")
    lab.click("Another model’s ids").expect("#widget").to_contain_text("misread")

    page.go_back()
    lab.expect("#sentence").to_contain_text("miss 2")
    lab.open(view="learn", lesson="strawberry", present=1).click("Share").page.keyboard.press(
        "Escape"
    )
    lab.settle().page.keyboard.press("PageDown")
    expect(lab.button("lollipop")).to_have_attribute("aria-pressed", "true")
    for _ in range(50):
        if "lesson=cost" in lab.settle().page.url:
            break
        page.keyboard.press("PageDown")
    assert "lesson=cost" in page.url
    page.keyboard.press("PageUp")
    expect(lab.button("lollipop")).to_have_attribute("aria-pressed", "true")


def test_every_link_of_the_lesson_plan_opens(lab):
    links = re.findall(r"\]\(http[^#)]+#([^)]+)\)", (ROOT / "docs/teaching.md").read_text("utf-8"))
    assert len(links) > 10
    for fragment in links:
        lab.follow(f"{lab.url}#{fragment}")
        assert not lab.alert.all_inner_texts(), fragment


def test_clearing_ones_work_clears_the_lessons_and_leaves_them_usable(lab):
    page = lab.open(view="learn", lesson="using").page
    page.on("dialog", lambda dialog: dialog.accept())
    first = lab.text.input_value()
    lab.text.fill("typed in one lesson")
    second = lab.click(re.compile("^Next lesson")).text.input_value()
    lab.text.fill("typed in another")
    expect(lab.click("Clear it").text).to_have_value(second)
    assert lab.ids() == GPT2.encode(second)
    expect(lab.click("Previous lesson").text).to_have_value(first)
    page.get_by_role("link", name="Tokenize").click()
    expect(lab.text).to_have_value(presets.find("starter").text)


def test_a_phone_shows_the_guess_the_slider_and_the_whole_text(lab):
    lab.page.set_viewport_size({"width": 360, "height": 740})
    touch = lab.page.context.new_cdp_session(lab.page)  # controls are larger under a finger
    touch.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    lab.open(view="learn", lesson="merges", predict=1)
    assert lab.page.evaluate("matchMedia('(pointer: coarse)').matches")
    for part in ("#corpus", "#pairs .options"):
        lab.expect(part).to_be_in_viewport(ratio=1)
    lab.open(view="learn", lesson="pieces").expect(".track input").to_be_in_viewport(ratio=0.5)
    lab.open(view="learn", lesson="cousins")
    assert lab.text.evaluate("box => box.scrollHeight <= box.clientHeight")
