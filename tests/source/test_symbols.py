from spirula.source.files import END_OF_TEXT
from spirula.source.symbols import Meaning, end_of_word, vocabulary


def test_each_spelling_is_one_symbol_whatever_follows_it():
    names = [f"{'x' * length}{n}{tail}" for length in range(20) for n in range(40) for tail in "_é"]
    table = vocabulary({}, 1).fresh()
    symbols = [table.named(name) for name in names]
    assert [symbol.name for symbol in symbols] == names
    for symbol in symbols:
        text = b"+" + symbol.spelling + b"*other" + END_OF_TEXT
        assert table.intern(text, 1, 1 + len(symbol.spelling)) is symbol


def test_keywords_have_their_own_kind():
    table = vocabulary({"if": 7}, 1).fresh()
    assert [table.named(name).kind for name in ("if", "iff", "i")] == [7, 1, 1]


def test_a_compilation_leaves_the_vocabulary_as_it_was():
    words = vocabulary({"if": 7}, 1, ["a_long_builtin"])
    meaning = words.named("a_long_builtin").meaning = Meaning(0)
    first = words.fresh()
    assert not first.named("a_long_builtim").is_known
    first.named("if").kind = 1
    first.named("a_long_builtin").meaning = Meaning(5)
    first.forget()
    second = words.fresh()
    assert second.named("if").kind == 7
    assert second.named("a_long_builtin").is_known
    assert second.named("a_long_builtin").meaning is meaning
    assert len(words.symbols) == 2


def test_a_word_ends_at_the_first_byte_that_no_ascii_name_has():
    for byte in range(256):
        goes_on = byte < 128 and (chr(byte).isalnum() or byte == ord("_"))
        for length in range(16):
            text = b"aZ_09zA5bY_18yB4"[:length] + bytes([byte]) + b"x " + END_OF_TEXT
            assert end_of_word(text, 0) == (length + 2 if goes_on else length)
