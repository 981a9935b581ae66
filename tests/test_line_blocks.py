"""The line-block method, on examples small enough to work out on paper."""

import numpy as np
import pytest

import unhusk
from unhusk import LineBlocks, Options
from unhusk.page.walk import read
from unhusk.select import line_blocks
from unhusk.select.wording import Wording


def factors(*lines, **settings):
    page = read("".join(f"<p>{line}</p>" for line in lines))
    return line_blocks.factors(page, Wording(page), LineBlocks(**{"alpha": 1, "beta": 1} | settings))


def text(*lines, **settings):
    options = Options(line_blocks=LineBlocks(**settings))
    return unhusk.extract("".join(f"<p>{line}</p>" for line in lines), method="blocks", options=options).text.split()


def test_effective_length_leaves_out_links():
    page = read("<p>abc <a href=x>de</a></p><p><a>f</a></p><p>中文ab</p>")
    assert line_blocks.effective_lengths(page, Wording(page)).tolist() == [3, 0, 2 * line_blocks.WIDE_LETTERS + 2]


def test_distance():
    # Blocks of three lines, θ = 5: the lines that reach it are 0, 5 and 6. The last block, line 9, has none.
    lengths = np.array([9, 1, 1, 1, 1, 9, 9, 1, 1, 1.0])
    assert line_blocks.distances(lengths, 3, 5).tolist() == [5 - 0, 6 - 5, 9 - 6]


def test_distance_between_blocks_without_a_long_line_is_the_widest_possible():
    assert line_blocks.distances(np.zeros(6), 3, 5).tolist() == [5]


def test_gravity_of_single_lines():
    assert factors("ab", "cde", "fghi", alpha=2).gravity.tolist() == [2 * 2 * 3, 2 * 3 * 4]


def test_gravity_falls_with_the_square_of_the_distance():
    # S = 5 + 1 and 1 + 6; R = 3 - 0
    assert factors("aaaaa", "b", "c", "dddddd", lines=2, theta=5).gravity.tolist() == [6 * 7 / 9]


def test_relatedness_folds_case_and_drops_stop_words_and_punctuation():
    # {red, fox} and {fox, ran, home}
    assert factors("The red fox, the FOX!", "A fox ran home.", beta=8).relatedness.tolist() == [8 * 1 / 4]


def test_relatedness_segments_chinese():
    # {北京, 天气} and {上海, 天气}; 的 is a stop word
    assert factors("北京的天气", "上海的天气").relatedness.tolist() == [pytest.approx(1 / 3)]


def test_both_blocks_of_a_strong_pair_are_joined_in_order():
    # The pairs' factors are 4, 20, 5 and 1.
    assert text("x", "bbbb", "ccccc", "y", "z", alpha=1, beta=0, threshold=10) == ["bbbb", "ccccc"]
    assert text("x", "bbbb", "ccccc", "y", "z", alpha=1, beta=0, threshold=4) == ["bbbb", "ccccc", "y"]


def test_shared_words_can_carry_a_pair():
    assert text("menu", "fox", "fox", "shop", alpha=1, beta=100, threshold=50) == ["fox", "fox"]


def test_a_page_of_one_block():
    assert text("alone") == ["alone"]
    assert text("<a href=x>link</a>") == []


def test_settings_are_checked():
    with pytest.raises(unhusk.UnhuskError, match="positive"):
        LineBlocks(lines=0)
