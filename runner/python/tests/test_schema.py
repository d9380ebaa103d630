"""The JSON Schema that `ubdi schema` prints, judged by an independent validator."""

import json
import re
import subprocess
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft7Validator

RUNNER = Path(__file__).parents[2]
PRESETS = sorted((RUNNER / "presets").glob("*.yaml"))
SAVED = sorted((RUNNER / "tests" / "models").rglob("pipeline.yaml"))

# Each mistake, as a template with a right and a wrong filling, so that nothing else can be to blame.
MISTAKES = [
    ("initializer: %s", "vecmap", "vecmapp"),
    ("initializer: %s", "vecmap", "sdi"),
    ("initializer: {%s: {}}", "vecmap", "vecmapp"),
    ("initializer: {vecmap: {%s: 5}}", "csls", "cls"),
    ("initializer: {vecmap: {%s: null}}", "words", "handover"),
    ("initializer: {vecmap: {words: %s}}", "1", "0"),
    ("initializer: {vecmap: {direction: %s}}", "union", "onion"),
    ("initializer: {vecmap: %s}", "null", "3"),
    ("initializer: {vecmap: {}%s}", "", ", identical: {}"),
    ("initializer: {vecmap: {preprocess: [%s]}}", "unit", "unti"),
    ("initializer: {vecmap: {preprocess: [{unit: {%s}}]}}", "", "words: 5"),
    ("initializer: {vecmap: {preprocess: {source: [], %s: []}}}", "target", "targets"),
    ("initializer: {vecmap: {preprocess: [{pca: {whitening: %s}}]}}", "1", "1.5"),
    ("initializer: {gan: {hidden: %s}}", "[8]", "[]"),
    ("initializer: {gan: {hidden: [%s]}}", "8", "0"),
    ("initializer: {gan: {smoothing: %s}}", "0.4", "0.5"),
    ("initializer: {best-of: {candidates: [{initializer: {gan: {%s: 1}}}]}}", "epochs", "epoch"),
    ("initializer: {best-of: {candidates: [{initializer: gan, restarts: %s}]}}", "1", "0"),
    ("{initializer: vecmap, %s: [sdi]}", "refiners", "refiner"),
    ("{initializer: vecmap, effort: %s}", "quick", "fast"),
    ("{initializer: vecmap, max-vocab: %s}", "1", "0"),
    ("{initializer: vecmap, refiners: [{sdi: {keep: %s}}]}", "1e-3", "0"),
    ("{initializer: vecmap, refiners: [{sdi: {patience: %s}}]}", "1", "long"),
    ("{initializer: vecmap, refiners: [{sdi: {handover: {%s: 9}}}]}", "words", "word"),
    ("{initializer: vecmap, refiners: [{idr: {stages: [%s]}}]}", "sdi", "sid"),
    ("{initializer: vecmap, refiners: [{sinkhorn: {adversarial: {noise: %s}}}]}", "0", "-1"),
    ("{%s refiners: [sdi]}", "initializer: vecmap,", ""),
]


class Loader(yaml.SafeLoader):
    """Reads `1e-6` as a number, as YAML 1.2, editors and ubdi do."""


Loader.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"-?\d+e[-+]?\d+$"), list("-0123456789"))


def ubdi(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["ubdi", *arguments], capture_output=True, encoding="utf-8", check=False)


@pytest.fixture(scope="module")
def validator() -> Draft7Validator:
    schema = json.loads(ubdi("schema").stdout)
    Draft7Validator.check_schema(schema)
    return Draft7Validator(schema)


def test_there_are_files_to_check() -> None:
    assert PRESETS and SAVED


@pytest.mark.parametrize("path", PRESETS + SAVED, ids=lambda path: str(path.relative_to(RUNNER)))
def test_presets_and_old_models_are_valid(validator: Draft7Validator, path: Path) -> None:
    validator.validate(yaml.load(path.read_text(encoding="utf-8"), Loader))


def test_a_newly_saved_pipeline_is_valid(validator: Draft7Validator, tmp_path: Path) -> None:
    ubdi("demo", "--output", tmp_path / "model").check_returncode()
    validator.validate(yaml.load((tmp_path / "model" / "pipeline.yaml").read_text(encoding="utf-8"), Loader))


@pytest.mark.parametrize(("template", "right", "wrong"), MISTAKES)
def test_the_schema_and_the_command_refuse_the_same_mistakes(
    validator: Draft7Validator, tmp_path: Path, template: str, right: str, wrong: str
) -> None:
    for filling, is_valid in [(right, True), (wrong, False)]:
        path = tmp_path / "pipeline.yaml"
        path.write_text(template % filling, encoding="utf-8")
        assert validator.is_valid(yaml.load(template % filling, Loader)) == is_valid
        # The pipeline is read first, so only a valid one gets as far as the missing vectors.
        error = ubdi(
            "align", tmp_path / "absent.vec", tmp_path / "absent.vec", "-o", tmp_path / "out", "--config", path
        )
        assert ("absent.vec" in error.stderr) == is_valid, error.stderr
