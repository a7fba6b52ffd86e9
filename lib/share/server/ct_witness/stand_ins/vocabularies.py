"""For the tokenizers whose vocabulary comes inside the weights' file."""

import base64
import functools
import io
import json
import string
from pathlib import Path
from typing import Any

import comfy.sd1_clip
import torch

WORDS = 6000
SPECIAL_TOKENS = 20


def common_words() -> list[str]:
    """CLIP's, so that a prompt has about as many tokens as it really would."""
    file = Path(comfy.sd1_clip.__file__).with_name("sd1_tokenizer") / "vocab.json"
    pieces = (piece[:-4] for piece in json.loads(file.read_bytes()) if piece.endswith("</w>"))
    return [word for word in pieces if word.isascii() and word.isalpha()][:WORDS]


def for_sentencepiece() -> bytes:
    import sentencepiece

    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([string.ascii_letters, string.digits, string.punctuation]),
        user_defined_symbols=[f"\u2581{word}" for word in common_words()],
        model_writer=model,
        model_type="char",
        character_coverage=1.0,
        pad_id=0,
        eos_id=1,
        bos_id=2,
        unk_id=3,
        minloglevel=2,
    )
    return model.getvalue()


def for_tokenizers() -> bytes:
    import tokenizers

    pieces = [*(f"<{number}>" for number in range(SPECIAL_TOKENS)), *common_words()]
    words = tokenizers.models.WordLevel({piece: number for number, piece in enumerate(pieces)}, "<3>")
    tokenizer = tokenizers.Tokenizer(words)
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    return str(tokenizer.to_str()).encode()


def for_tekken() -> bytes:
    config = {"default_num_special_tokens": SPECIAL_TOKENS, "default_vocab_size": SPECIAL_TOKENS + 256}
    letters = [{"rank": byte, "token_bytes": base64.b64encode(bytes([byte])).decode()} for byte in range(256)]
    special = [{"rank": number, "token_str": f"<{number}>"} for number in range(SPECIAL_TOKENS)]
    return json.dumps({"config": config, "vocab": letters, "special_tokens": special}).encode()


@functools.cache
def contents(kind: str) -> bytes:
    return {"sentencepiece": for_sentencepiece, "tokenizers": for_tokenizers, "tekken": for_tekken}[kind]()


def made_up(kind: str) -> Any:
    return torch.frombuffer(bytearray(contents(kind)), dtype=torch.uint8)
