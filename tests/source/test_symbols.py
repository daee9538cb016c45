from spirula.source.files import END_OF_TEXT
from spirula.source.symbols import SymbolTable


def test_each_spelling_is_one_symbol_whatever_follows_it():
    names = [f"{'x' * length}{n}{tail}" for length in range(20) for n in range(40) for tail in "_é"]
    table = SymbolTable({}, 1)
    symbols = [table.named(name) for name in names]
    assert [symbol.name for symbol in symbols] == names
    for symbol in symbols:
        text = b"+" + symbol.spelling + b"*other" + END_OF_TEXT
        assert table.intern(text, 1, 1 + len(symbol.spelling)) is symbol


def test_keywords_have_their_own_kind():
    table = SymbolTable({"if": 7}, 1)
    assert [table.named(name).kind for name in ("if", "iff", "i")] == [7, 1, 1]
