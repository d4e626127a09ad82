"""Write the table of parts of speech that ships in the package, from the lexicon of TextBlob's tagger.

uv run python -m scripts.tag_table
"""

import numpy as np
from textblob.en import lexicon

from quillprint.models.preprocessing.english.tags import TABLE, TAGS
from quillprint.models.preprocessing.tokens import hashes


def main() -> None:
    words = list(lexicon)
    tags = [TAGS.index(lexicon[word] if lexicon[word] in TAGS else "SYM") for word in words]
    keys, firsts = np.unique(hashes(words), return_index=True)
    np.savez_compressed(TABLE, hashes=keys, tags=np.array(tags, np.uint8)[firsts])


if __name__ == "__main__":
    main()
