"""Adding a 1,000-page PDF, against pdfium's text extraction and then the same model on that text, with nothing else.

Ours runs from the command's start to the first search's answer. The bare side embeds each page in as many parts as it
has paragraphs, on as many threads as the library has. Both sides have the model loaded beforehand.
"""

import asyncio
import itertools
import statistics
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
import pypdfium2
from huggingface_hub import try_to_load_from_cache
from tokenizers import Tokenizer

from benchmarks.findings import Finding, interleaved, ratios, spread
from benchmarks.product.installed import running, timed
from benchmarks.product.material import PARAGRAPHS_A_PAGE, add_chapter, write_book
from studybus_services.library.embedding import EmbeddingSettings
from studybus_services.library.encoder import FILES, REPOSITORY

PAGES, ROUNDS = 1000, 2


async def measure():
    async with running() as product:
        book, learners = product.folder / "book.pdf", (f"reader{number}" for number in itertools.count())
        write_book(book, PAGES)
        await add_chapter(product, 1)
        pipeline = Bare(product.settings.group(EmbeddingSettings).embedding_threads)

        async def add_and_search():
            client = product.client.for_learner(next(learners))
            await product.command("add", book, "--learner", client.learner)
            if (await client.documents.search("osmosis")).hits[0].similarity is None:
                raise RuntimeError("The book was not embedded.")

        ours, bare = await interleaved(
            ROUNDS, lambda: timed(add_and_search()), lambda: timed(asyncio.to_thread(pipeline.run, book))
        )
        [added] = await product.client.for_learner("reader0").documents.list()
    shares = ratios(ours, bare)
    return [
        Finding(f"{added.pages:,} pages, {added.words:,} words", f"studybus {spread(ours)} s; bare {spread(bare)} s"),
        Finding(
            "Adding a PDF, over bare extraction and embedding",
            spread(shares, 2),
            "at most 1.5",
            statistics.median(shares) <= 1.5,
        ),
    ]


class Bare:
    def __init__(self, threads):
        tokenizer_file, model_file = (try_to_load_from_cache(REPOSITORY, name) for name in FILES)
        tokenizer = Tokenizer.from_file(tokenizer_file)
        tokenizer.truncation, tokenizer.padding = None, None
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._tokenizer = tokenizer.compile()
        self._session = onnxruntime.InferenceSession(model_file, options)
        self._threads = threads

    def run(self, path):
        parts = []
        with pypdfium2.PdfDocument(path) as document:
            for page in document:
                words = page.get_textpage().get_text_range().split()
                size = -(-len(words) // PARAGRAPHS_A_PAGE)
                parts += [" ".join(words[at : at + size]) for at in range(0, len(words), size)]
        with ThreadPoolExecutor(self._threads) as pool:
            return list(pool.map(self._embed, parts))

    def _embed(self, text):
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return self._session.run(None, inputs)[0][0].mean(axis=0)
