"""Unsupervised bilingual dictionary induction.

Given two embedding spaces and no translations, find the map between them and the dictionary::

    model = ubdi.align("fr.vec", "ja.vec")
    model.verdict
    model.translate("maison")
    model.save("fr-ja")
"""

from ._align import VerdictWarning, align
from ._model import Model, load
from ._results import Scores, Translation
from ._ubdi import VERSION as __version__

__all__ = ["Model", "Scores", "Translation", "VerdictWarning", "__version__", "align", "load"]
