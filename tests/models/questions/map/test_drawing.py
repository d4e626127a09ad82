from collections import Counter
from dataclasses import replace
from random import Random
from typing import get_args

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster
from scipy.spatial.distance import pdist, squareform
from scipy.stats import zscore
from writers import Writer, corpus

from quillprint.models import engine
from quillprint.models.errors import InputError, LimitError
from quillprint.models.options import Modality, Options
from quillprint.models.questions.map import drawing
from quillprint.models.texts import KnownText, QuestionedText

KNOWN = corpus(texts=4, words=900)
QUESTIONED = [QuestionedText("disputed", Writer("Cole").write(900))]


def draw(known=KNOWN, questioned=(), **options):
    return engine.map_texts(known, questioned, Options(**options))


def unlabelled(known):
    return [QuestionedText(text.id, text.text) for text in known]


def share_beside_their_author(chart):
    return np.mean([point.nearest[:4] == point.label[:4] for point in chart.points])


def with_ampersands(known):
    return [replace(text, text=text.text.replace(" and ", " & ")) if text.id.endswith("1") else text for text in known]


@pytest.mark.parametrize("options", [{}, {"only_words": "the and of to in"}])
def test_an_editions_spelling_moves_no_point(options):
    chart = draw(with_ampersands(KNOWN), **options)
    assert chart.distances == draw(**options).distances
    assert "&/and" in " ".join(chart.notes)


def test_typed_texts_keep_their_spelling():
    assert draw(with_ampersands(KNOWN), keep_typography=True).distances != draw(keep_typography=True).distances


def test_texts_lie_beside_their_authors_others_in_the_tree_and_on_the_plane():
    chart = draw(questioned=QUESTIONED)
    *known, disputed = chart.points
    assert all(point.nearest.startswith((point.author, "disputed")) for point in known)
    assert (disputed.questioned, disputed.author, disputed.nearest[:4]) == (True, None, "Cole")
    branches = fcluster(chart.linkage, 4, "maxclust")
    assert len(set(zip(branches, [point.author or "Cole" for point in chart.points], strict=True))) == 4
    apart = pdist([(point.x, point.y) for point in chart.points])
    assert np.corrcoef(apart, squareform(chart.distances))[0, 1] > 0.8
    assert not chart.notes


def test_distances_are_cosine_delta_on_the_most_frequent_words():
    counts = [Counter(word.strip(".,") for word in text.text.lower().split()) for text in KNOWN]
    words = [word for word, _ in sum(counts, Counter()).most_common(12)]
    scores = zscore([[count[word] / count.total() for word in words] for count in counts])
    chart = draw(mfw=12)
    assert squareform(chart.distances) == pytest.approx(pdist(scores, "cosine"), abs=1e-5)
    assert "Cosine Delta, 12 most frequent words, culling 0%" in chart.settings


@pytest.mark.parametrize("modality", [None, *get_args(Modality)])
def test_distances_use_no_labels(modality):
    chart = draw(modality=modality)
    assert chart.distances == draw([], unlabelled(KNOWN), modality=modality).distances
    assert share_beside_their_author(chart) > (0.4 if modality == "stylistic" else 0.9)
    assert (modality or "Delta") in chart.settings


def test_the_order_of_the_known_texts_changes_nothing():
    assert draw(Random(0).sample(KNOWN, len(KNOWN))) == draw()


@pytest.mark.parametrize("script", ["cyrillic", "chinese"])
def test_any_script_is_mapped_except_by_syntax(script):
    known = corpus(texts=3, words=900, script=script)
    assert share_beside_their_author(draw(known)) == 1
    with pytest.raises(InputError, match="needs English"):
        draw(known, modality="syntactic")


def test_masking_hides_a_subject_that_two_authors_share():
    subject = " ".join(f"cargo{letter}{other}" for letter in "abcdefghijklmnop" for other in "abcdefghijklmnop")
    known = [
        KnownText(text.author, f"{text.text} {subject.title() * (text.id in ('Ames-0', 'Boyd-0'))}", text.id)
        for text in KNOWN
    ]
    assert draw(known).points[0].nearest == "Boyd-0"
    masked = draw(known, mask_content=True)
    assert masked.points[0].nearest.startswith("Ames")
    assert "masked" in masked.settings


def test_labels_are_distinct_and_a_copy_is_at_no_distance():
    known = [KnownText(text.author, text.text) for text in KNOWN[:6]]
    chart = draw(known, [QuestionedText("Ames", KNOWN[5].text)])
    assert len({point.label for point in chart.points}) == 7
    assert sorted(chart.distances[-1])[:2] == [0, 0]
    assert chart.points[-1].nearest.startswith("Boyd")


def test_texts_without_words_are_named_and_short_ones_counted():
    extra = [QuestionedText("blank", " "), QuestionedText("scan", "", unreadable="no text"), QuestionedText("a", "the")]
    chart = draw(questioned=extra)
    assert len(chart.points) == 17
    assert "blank, scan" in chart.notes[0]
    assert "1 of the 17 points" in chart.notes[1]


@pytest.mark.parametrize("count", [0, 1, 2])
def test_too_few_texts_are_refused(count):
    with pytest.raises(InputError, match=f"at least 3 texts with words in them, and has {count}"):
        draw(KNOWN[:count], [QuestionedText("blank", "")] * (count > 0))


@pytest.mark.parametrize("modality", [None, *get_args(Modality)])
def test_texts_that_are_all_the_same_are_refused(modality):
    with pytest.raises(InputError, match=r"no words to compare|do not differ"):
        draw([], [QuestionedText("", KNOWN[0].text)] * 3, modality=modality)


@pytest.mark.parametrize("modality", [None, "perplexity"])
def test_many_known_texts_are_drawn_as_their_authors(modality):
    chart = draw(corpus(texts=80, words=40), QUESTIONED, modality=modality)
    assert [point.label for point in chart.points] == ["Ames", "Boyd", "Cole", "Dunn", "disputed"]
    assert chart.points[-1].nearest == "Cole"
    assert "320 known texts are too many" in chart.notes[0]


def test_too_many_questioned_texts_are_left_off_or_refused(monkeypatch):
    monkeypatch.setattr(drawing, "MOST_TEXTS_DRAWN", 10)
    monkeypatch.setattr(drawing, "MOST_POINTS", 15)
    chart = draw(KNOWN, unlabelled(KNOWN))
    assert len(chart.points) == 4
    assert "16 questioned texts are left off" in chart.notes[1]
    with pytest.raises(LimitError, match="at most 15 points, and this would have 16"):
        draw([], unlabelled(KNOWN))
