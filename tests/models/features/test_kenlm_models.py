import numpy as np
import pytest
from writers import Writer, corpus

from quillprint.models import engine
from quillprint.models.features import kenlm_models
from quillprint.models.features.language_models import Trigrams
from quillprint.models.options import Options
from quillprint.models.preprocessing.tokens import Tokens
from quillprint.models.texts import KnownText

AWKWARD = "A NUL \0 and <s> or </s> or <unk>,\ta tab, 🪶 and \ud800 alone\u00a0\u2003\x1f\x85 end the line."
TEXTS = {
    "ordinary": Writer("Ames").write(200),
    "several passages": Writer("Boyd").write(3000),
    "one letter": "a",
    "unseen characters": "Ζωή 李白 ж",
    "awkward characters": AWKWARD,
}


@pytest.fixture(scope="module", params=[False, True], ids=["linearised", "typography kept"])
def model(request):
    known = [*corpus(["Ames", "Boyd"], texts=3), KnownText("Cole", f"{AWKWARD} So I say."[::-1])]
    return engine.train(known, Options(keep_typography=request.param))


def passages_of(model, text):
    return model.scorer.passages(Tokens.read([text], model.preprocessor.kind.typography))


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_kenlm_gives_the_perplexities_that_the_ranking_uses(model, text):
    batch, units = passages_of(model, text)
    linearised = np.exp(-model.scorer.scores(batch, units)[0, :, model.scorer.names.index("perplexity")])
    sentences = kenlm_models.sentences(batch.tokens)
    kenlms = [kenlm_models.perplexity(batch.learned(Trigrams).kenlm_model(author), sentences) for author in range(3)]
    np.testing.assert_allclose(linearised, kenlms, rtol=1e-4)


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_every_character_and_the_end_get_a_score(model, text):
    batch, _ = passages_of(model, text)
    sentence, language_model = kenlm_models.sentences(batch.tokens)[0], batch.learned(Trigrams).kenlm_model(2)
    scores = kenlm_models.character_scores(language_model, sentence)
    assert len(scores) == batch.tokens.character_bounds[1] + 1
    assert np.exp(-scores.mean()) == pytest.approx(kenlm_models.perplexity(language_model, [sentence]), rel=1e-4)


def test_loading_a_model_prints_nothing(capfd):
    model = engine.train(corpus(), Options())
    model.known.learned(Trigrams).kenlm_model(0)
    assert capfd.readouterr() == ("", "")
