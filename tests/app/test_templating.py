"""Filters are registered by their functions' names, so no two may share one."""

from jinja2.defaults import DEFAULT_FILTERS

from upcard.app.server.templating import FILTERS, WORD_MODULES, public_functions


def test_no_filter_hides_another():
    names = [name for module in WORD_MODULES for name in public_functions(module)]
    names += [*FILTERS, *DEFAULT_FILTERS]
    assert "money" in names
    assert len(names) == len(set(names))
