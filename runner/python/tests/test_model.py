import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import ubdi

FIXTURES = Path(__file__).parents[2] / "tests" / "models"


def command(*arguments):
    return subprocess.run(["ubdi", *map(str, arguments)], capture_output=True, text=True, check=True).stdout


def cosines(a, b):
    return np.sum(a * b, axis=1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)


def test_it_saves_what_the_command_does(model, pair, tmp_path):
    model.save(tmp_path / "python")
    command("align", *pair.files, "-o", tmp_path / "command")
    ours, theirs = ({file.name: file for file in (tmp_path / name).iterdir()} for name in ("python", "command"))
    assert ours.keys() == theirs.keys()
    # The other two hold the run's times.
    for name in ours.keys() - {"model.json", "report.html"}:
        assert ours[name].read_bytes() == theirs[name].read_bytes(), name
    printed = json.loads(command("evaluate", tmp_path / "python", pair.folder / "gold.tsv", "--json"))
    assert json.loads(json.dumps(model.evaluate(pair.gold)._asdict())) == printed


def test_a_loaded_model_answers_as_the_saved_one_did(model, pair, tmp_path):
    model.save(tmp_path / "m")
    loaded = ubdi.load(tmp_path / "m")
    for found, expected in zip(loaded.translate("maison"), model.translate("maison"), strict=True):
        assert (found.word, found.score) == (expected.word, pytest.approx(expected.score, abs=1e-5))
    assert (loaded.verdict, loaded.pipeline) == (model.verdict, model.pipeline)
    assert loaded.dictionary(reverse=True) == model.dictionary(reverse=True)
    np.testing.assert_array_equal(loaded.transform(pair.source[1]), model.transform(pair.source[1]))


@pytest.mark.parametrize("version", [1, 2])
def test_released_formats_open(version):
    assert ubdi.load(FIXTURES / f"format-{version}").translate("kissa", reverse=True)[0].word == "chat"


def test_a_model_of_several_spaces_opens_between_any_two():
    answers = json.loads(command("translate", FIXTURES / "format-2", "chat", "--to=de", "--from=source", "--json"))
    expected = answers[0]["translations"][0]["word"]
    assert ubdi.load(FIXTURES / "format-2", source="source", target="de").translate("chat")[0].word == expected


def test_loading_names_what_is_wrong(tmp_path):
    with pytest.raises(FileNotFoundError):
        ubdi.load(tmp_path / "absent")
    with pytest.raises(ValueError, match=r"model\.json"):
        ubdi.load(tmp_path)


def test_saving_replaces_nothing_unless_forced_and_never_an_input(pair, seeded, tmp_path):
    shutil.copy(pair.files[0], tmp_path)
    model = ubdi.align(tmp_path / "fr.vec", pair.target, **seeded)
    model.save(tmp_path / "m")
    with pytest.raises(FileExistsError, match="force=True"):
        model.save(tmp_path / "m")
    model.save(tmp_path / "m", force=True)
    with pytest.raises(ValueError, match="would delete the input"):
        model.save(tmp_path, force=True)
    with pytest.raises(ValueError, match="would delete the input"):
        ubdi.load(tmp_path / "m").save(tmp_path / "m", force=True)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["fr.vec", "m"]


def test_any_word_survives_saving(pair, seeded, tmp_path):
    words = [*pair.source[0][:-4], "two words", "tab\tbed", "line\nbreak", "=1+1"]
    ubdi.align((words, pair.source[1]), pair.target, **seeded).save(tmp_path / "m")
    assert ubdi.load(tmp_path / "m").source_words == words


def test_translating_one_word_or_several(model):
    assert len(model.translate("maison")) == 5
    assert model.translate("家", 1, reverse=True)[0].word == "maison"
    assert model.translate(iter(["maisn", "maison"]), k=2) == [[], model.translate("maison", k=2)]
    assert model.translate([]) == []
    with pytest.raises(KeyError, match="did you mean 'maison'"):
        model.translate("maisn")


def test_new_vectors_land_among_the_targets(model, pair):
    new = np.random.default_rng(2).normal(size=(50, 32)) * np.linspace(2, 0.5, 32)
    mapped = model.transform(new)
    assert mapped.dtype == np.float32
    assert cosines(mapped, new @ pair.rotation).min() > 0.97
    assert cosines(model.transform(new @ pair.rotation, reverse=True), new).min() > 0.97
    shared = model.transform(new, shared=True), model.transform(new @ pair.rotation, shared=True, reverse=True)
    assert cosines(*shared).min() > 0.97
    assert model.translate_vectors(pair.source[1][:1])[0][0].word == "家"


def test_transform_keeps_the_leading_axes(model, pair):
    vectors = pair.source[1][:6]
    np.testing.assert_allclose(model.transform(vectors[0]), model.transform(vectors)[0], atol=1e-5)
    np.testing.assert_array_equal(
        model.transform(vectors.reshape(2, 3, 32)), model.transform(vectors).reshape(2, 3, 32)
    )
    assert model.transform(vectors[:0]).shape == (0, 32)
    for wrong in (vectors[:, :5], vectors[:, :0], vectors * np.inf):
        with pytest.raises(ValueError, match=r"dimensions|finite"):
            model.transform(wrong)


def test_the_dictionary_keeps_the_sure_pairs(model):
    whole = model.dictionary()
    level = sorted(best.confidence for best in whole.values())[500]
    assert level == round(level, 4)
    sure = model.dictionary(min_confidence=level)
    assert sure == {word: best for word, best in whole.items() if best.confidence >= level}
    assert 0 < len(sure) < len(whole)


def test_scores_count_wrong_and_uncovered_words(model, pair):
    (a, right), (b, _), (_, other) = pair.gold[:3]
    scores = model.evaluate({a: [other, right], b: other, "absent": right}, retrieval="nn")
    assert (scores.p_at_1, scores.queries, scores.coverage) == (0.5, 2, pytest.approx(2 / 3))


def test_scoring_on_the_seed_pairs_warns(pair, seeded):
    model = ubdi.align(pair.source, pair.target, **seeded)
    with pytest.warns(UserWarning, match="overlap in 200"):
        model.evaluate(pair.gold)
    with pytest.warns(UserWarning, match="overlap in 200"):
        model.evaluate([(target, source) for source, target in pair.gold], reverse=True)


def test_a_models_own_dictionary_serves_as_pairs(model):
    assert model.evaluate(model.dictionary()).p_at_1 == 1
