from quillprint.service.words import count_words


def test_words_are_counted_in_scripts_without_spaces():
    assert [count_words(text) for text in ["", "one  two\nthree", "我们走了", "a\ud800 b"]] == [0, 3, 4, 2]
