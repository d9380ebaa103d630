import re
import warnings

import numpy as np
import pytest
import ubdi
from gensim.models import KeyedVectors

ONE_SHOT = {"initializer": "dictionary", "refiners": [{"procrustes": {"rounds": 0}}]}


def test_two_files_align_without_any_pairs(model, pair):
    assert model.verdict == "aligned"
    assert model.report["used"]["seeds"] is False
    assert model.translate("maison")[0].word == "家"
    assert model.evaluate(pair.folder / "gold.tsv").p_at_1 > 0.99


def keyed(words, vectors):
    space = KeyedVectors(vectors.shape[1])
    space.add_vectors(words, vectors)
    return space


def test_words_in_memory_give_the_model_that_their_files_do(model, pair):
    found = ubdi.align(keyed(*pair.source), pair.target, threads=1, progress=False)
    assert found.dictionary() == model.dictionary()


def misaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), np.float32, offset=1).reshape(array.shape)


LAYOUTS = {
    "float64": lambda array: array.astype(np.float64),
    "long double": lambda array: array.astype(np.longdouble),
    "big-endian": lambda array: array.astype(">f4"),
    "column-major": np.asfortranarray,
    "strided": lambda array: np.repeat(array, 2, axis=1)[:, ::2],
    "backwards": lambda array: array[::-1].copy()[::-1],
    "misaligned and read-only": misaligned,
    "lists": np.ndarray.tolist,
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_any_layout_gives_the_same_result(layout, pair, seeded, model):
    words, vectors = pair.source
    expected = ubdi.align(pair.source, pair.target, **seeded).dictionary()
    assert ubdi.align((words, layout(vectors)), pair.target, **seeded).dictionary() == expected
    np.testing.assert_array_equal(model.transform(layout(vectors)), model.transform(vectors))


def test_half_precision_is_widened(pair, seeded):
    halves = [(words, vectors.astype(np.float16)) for words, vectors in (pair.source, pair.target)]
    assert ubdi.align(*halves, **seeded).evaluate(pair.gold[200:]).p_at_1 > 0.99


def test_bare_arrays_are_known_by_their_row_numbers(pair):
    model = ubdi.align(pair.source[1], pair.target[1], rows="words", progress=False)
    assert model.translate(pair.order[7])[0].word == "7"
    assert model.evaluate(np.column_stack([pair.order, np.arange(1000)])).p_at_1 > 0.99


def test_paired_rows_are_seed_pairs(pair):
    model = ubdi.align(pair.source[1][pair.order], pair.target[1], paired=True, progress=False)
    assert model.report["used"]["seeds"] is True
    assert [best.word for best in model.dictionary().values()] == model.target_words


def test_a_pipeline_is_the_same_as_a_dict_as_text_and_as_a_file(pair, tmp_path):
    text = "initializer: dictionary\nrefiners: [{procrustes: {rounds: 0}}]\n"
    (tmp_path / "mine.yaml").write_text(text)

    def pipeline(**options):
        return ubdi.align(pair.source, pair.target, dictionary=dict(pair.gold), progress=False, **options).pipeline

    expected = pipeline(config=ONE_SHOT)
    assert "rounds: 0" in expected
    for config in (text, expected, tmp_path / "mine.yaml", str(tmp_path / "mine.yaml")):
        assert pipeline(config=config) == expected
    changed = pipeline(config=ONE_SHOT, set={"procrustes.rounds": np.int64(2)}, seed=5, effort="quick", max_vocab=900)
    assert all(line in changed for line in ("rounds: 2", "seed: 5", "effort: quick", "max-vocab: 900"))


def with_nan(space):
    vectors = space[1].copy()
    vectors[3, 4] = np.nan
    return space[0], vectors


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        (lambda pair: {"source": "absent.vec"}, FileNotFoundError, "absent.vec"),
        (lambda pair: {"source": "my --seed.vec"}, FileNotFoundError, "my --seed.vec"),
        (lambda pair: {"config": "absent.yaml"}, FileNotFoundError, "absent.yaml"),
        (lambda pair: {"source": with_nan(pair.source)}, ValueError, "row 3"),
        (lambda pair: {"source": pair.source[1].astype(np.float64) * 1e300}, ValueError, "row 0"),
        (lambda pair: {"source": (pair.source[0][:5], pair.source[1])}, ValueError, "5 words for 1000 rows"),
        (lambda pair: {"source": pair.source[1][0]}, ValueError, "shape is (32,)"),
        (lambda pair: {"source": np.zeros((0, 32))}, ValueError, "source"),
        (lambda pair: {"source": np.zeros((32, 0))}, ValueError, "source"),
        (lambda pair: {"source": pair.source[1] * 1j}, TypeError, "complex"),
        (lambda pair: {"source": None}, TypeError, "NoneType"),
        (lambda pair: {"source": (set(pair.source[0]), pair.source[1])}, TypeError, "order of the rows"),
        (lambda pair: {"preset": "vecmapp"}, ValueError, "`vecmap`"),
        (lambda pair: {"preset": "procrustes"}, ValueError, "with dictionary="),
        (lambda pair: {"preset": "vecmap", "config": ONE_SHOT}, ValueError, "not both"),
        (lambda pair: {"config": {"initializer": {"vecmap": {"wrods": 3}}}}, ValueError, "`words`"),
        (lambda pair: {"preset": "vecmap", "set": {"sdi.patience": 0}}, ValueError, "patience"),
        (lambda pair: {"dictionary": ["maison"]}, ValueError, "each pair"),
        (lambda pair: {"effort": "huge"}, ValueError, "thorough"),
        (lambda pair: {"device": "tpu"}, ValueError, "cpu"),
        (lambda pair: {"threads": 0}, ValueError, "threads"),
    ],
)
def test_mistakes_raise_ordinary_exceptions(change, error, message, pair):
    with pytest.raises(error, match=re.escape(message)):
        ubdi.align(**{"source": pair.source, "target": pair.target, "progress": False} | change(pair))


def test_a_failed_run_warns_the_caller_and_says_what_to_try(pair):
    noise = np.random.default_rng(1).normal(size=(1000, 32))
    with pytest.warns(ubdi.VerdictWarning, match='Try: the default, preset="auto"') as caught:
        model = ubdi.align(pair.source, (pair.target[0], noise), preset="vecmap", progress=False)
    assert model.verdict == "failed"
    assert caught[0].filename == __file__


def test_a_readers_warning_is_a_python_warning(pair, seeded):
    repeated = ([*pair.source[0][:-1], "maison"], pair.source[1])
    with pytest.warns(UserWarning, match="maison") as caught:
        assert len(ubdi.align(repeated, pair.target, **seeded).source_words) == 999
    assert caught[0].filename == __file__
    with warnings.catch_warnings(), pytest.raises(UserWarning):
        warnings.simplefilter("error")
        ubdi.align(repeated, pair.target, **seeded)


def test_progress_goes_to_pythons_standard_error(pair, seeded, capsys):
    ubdi.align(pair.source, pair.target, **seeded)
    assert capsys.readouterr() == ("", "")
    ubdi.align(pair.source, pair.target, **seeded | {"progress": True})
    out, err = capsys.readouterr()
    assert out == ""
    assert "source: 1000 words, 32 dimensions" in err
    assert "procrustes: " in err
