"""Motion is tested frame by frame: every animation is held at its start until a test moves it."""

import pytest
from playwright.sync_api import expect

import bpelab
from bpelab import presets

BERRIES = bpelab.train(presets.find("berries").words, 11).tokenizer
_HOLD = """{
    const animate = Element.prototype.animate;
    Element.prototype.animate = function (...given) {
        const animation = animate.apply(this, given);
        animation.pause();
        return animation;
    };
}"""
_SEEK = """(share) => document.getAnimations().forEach((each) => {
    each.currentTime = share * each.effect.getTiming().duration;
})"""
_FINISH = "document.getAnimations().forEach((each) => each.finish())"
_DURATIONS = """(selector) => document.querySelector(selector).getAnimations({ subtree: true })
    .filter(({ effect }) => effect.getKeyframes().length)
    .map(({ effect }) => effect.getTiming().duration)"""
# What can be seen of some elements: the text, left and top of each, in the order of reading.
_SEEN = """(selector) => [...document.querySelectorAll(selector)]
    .filter((each) => each.checkVisibility({ opacityProperty: true }))
    .filter((each) => getComputedStyle(each).opacity > 0.9)
    .map((each) => [each.querySelector(".pair, .face").textContent, each.getBoundingClientRect()])
    .map(([text, { left, top }]) => [text, Math.round(left), Math.round(top)])
    .sort((one, other) => one[2] - other[2] || one[1] - other[1])"""


@pytest.fixture
def lab(lab):
    lab.page.emulate_media(reduced_motion="no-preference")
    lab.page.add_init_script(_HOLD)
    return lab


def seen(lab, selector, share=None):
    if share is not None:
        lab.page.evaluate(_SEEK, share)
    return lab.settle().page.evaluate(_SEEN, selector)


def texts(frame):
    return [text for text, _, _ in frame]


def finish(lab):
    lab.settle().page.evaluate(_FINISH)
    lab.expect(".ghosts").to_have_count(0)
    return lab


def durations(lab, selector="main"):
    return lab.settle().page.evaluate(_DURATIONS, selector)


def test_a_step_fuses_the_pair_sorts_the_bars_and_adds_the_rule_and_back_undoes_it(lab):
    chips, bars, rules = "#corpus .chip", "#pairs .bars li", "#merges li"
    lab.open(view="train", corpus="berries", merges=0)
    before, bars_before = seen(lab, chips), seen(lab, bars)
    lab.click("Step")
    assert seen(lab, chips, 0) == before
    assert texts(seen(lab, bars)) == texts(bars_before)
    assert not seen(lab, rules)
    sliding = seen(lab, chips, 0.4)
    assert texts(sliding) == texts(before)
    for index in (index for index, text in enumerate(texts(before)) if text == "y"):
        assert sliding[index][1] - sliding[index - 1][1] < before[index][1] - before[index - 1][1]
    assert texts(seen(lab, chips, 0.99)).count("ry") == 5
    bars_after = texts(seen(finish(lab), bars))
    assert texts(bars_before).index("t+r") < texts(bars_before).index("s+t")
    assert bars_after.index("t+r") > bars_after.index("s+t")
    assert texts(seen(lab, rules)) == ["r+y"]

    after = seen(lab, chips)
    lab.click("Back")
    assert seen(lab, chips, 0) == after
    assert texts(seen(lab, rules)) == ["r+y"]
    assert seen(lab, chips, 0.6) == sliding
    assert seen(finish(lab), chips) == before

    # A large corpus shows other words at each step, so the pair fuses in those that leave.
    before = seen(finish(lab.open(view="train", corpus="starter", merges=0)), chips)
    lab.click("Step")
    assert seen(lab, chips, 0) == before
    sliding = seen(lab, chips, 0.4)
    assert texts(before)[2:4] == ["h", "e"]
    assert sliding[3][1] - sliding[2][1] < before[3][1] - before[2][1]


def test_the_tokens_are_right_at_once_and_motion_gives_way(lab):
    def move_to(merges, text="strawberry"):
        lab.merges.fill(str(merges))
        assert lab.ids() == BERRIES.with_merges(merges).encode(text)
        return durations(lab, "#tokens")

    chips = "#tokens .chip"
    before = seen(lab.open(corpus="berries", text="strawberry", merges=0), chips)
    full = max(move_to(5))
    assert seen(lab, chips, 0) == before
    lab.expect("#tokens [aria-hidden=true] .chip").to_have_count(7)
    # Selecting a token draws it afresh, and it must not appear before its pieces have met.
    lab.page.locator("#tokens").press("End")
    lab.expect("#tokens [data-token-id][aria-selected=true] .face").to_have_text("berry")
    assert seen(lab, chips, 0) == before

    lab.page.evaluate(_SEEK, 0.5)
    assert set(move_to(8)) == {full / 2}
    assert not move_to(9)  # No time has passed, as in a drag.
    assert texts(seen(lab, chips)) == ["stra", "w", "berry"]

    finish(lab)
    assert move_to(1)
    lab.text.fill("strawberry jam")
    assert not durations(lab, "#tokens")
    lab.expect("#tokens .ghosts").to_have_count(0)

    long = "very berry " * 100
    lab.text.fill(long)
    finish(lab)
    assert not move_to(5, long)

    lab.page.emulate_media(reduced_motion="reduce")
    lab.text.fill("strawberry")
    move_to(2)
    assert lab.page.evaluate("document.getAnimations().length") == 0


def test_tokens_start_from_where_they_stood_even_if_they_change_size(lab):
    lab.visit().merges.fill("0")
    before = seen(finish(lab), "#tokens .chip")
    lab.merges.fill("5000")
    assert durations(lab, "#tokens")
    assert seen(lab, "#tokens .chip", 0) == before


@pytest.mark.parametrize(
    "link",
    [
        {"corpus": "sennrich", "text": "lowest newer", "merges": 2},
        {"corpus": "hug", "algorithm": "wordpiece", "text": "hugs", "merges": 0},
        {"corpus_text": "草 草", "text": "草", "merges": 1},
    ],
    ids=["end marker", "prefix", "bytes"],
)
def test_any_kind_of_token_fuses(lab, link):
    lab.open(view="train", **link).click("Step")
    lab.expect("#tokens .ghosts .chip").to_have_count(2)


def test_a_replay_fuses_one_pair_at_a_time(lab):
    chips = ".replay .chips .chip, .replay .ghosts .chip"
    before = seen(lab.open(corpus="berries", text="berry", token=0), chips)
    lab.click("Next join")
    assert seen(lab, chips, 0) == before
    assert texts(seen(lab, chips, 0.99)) == ["b", "e", "r", "ry"]


def test_the_first_training_plays_on_a_phone_before_python_arrives(lab):
    page, held = lab.page, []
    page.context.route("**/*.wasm*", lambda route: held.append(route))
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(lab.url)
    page.get_by_role("link", name="Train", exact=True).click()
    expect(lab.merges).to_have_value("0")
    for part in (lab.button("Play"), page.locator("#corpus"), page.locator(".bars li").nth(4)):
        expect(part).to_be_in_viewport(ratio=1)
    page.get_by_label("Speed").select_option("30")
    lab.button("Play").click()
    lab.expect("#headline").to_contain_text("stops at 11 merges")
    lab.expect("#merges ol li").to_have_count(11)
    assert lab.ids() == BERRIES.encode(presets.find("berries").text)
    lab.expect("html").to_have_attribute("data-engine", "loading")
