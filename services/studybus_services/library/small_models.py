"""Opens a small model and its tokenizer, each call of which takes one thread and keeps no memory."""

from pathlib import Path
from typing import Any

from studybus_services.library import heap


def open_model(tokenizer_file: Path, model_file: Path) -> tuple[Any, Any]:
    import onnxruntime
    from tokenizers import Tokenizer

    heap.limit_spare_memory()
    tokenizer: Any = Tokenizer.from_file(tokenizer_file)
    tokenizer.truncation, tokenizer.padding = None, None
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    session = onnxruntime.InferenceSession(str(model_file), options, providers=["CPUExecutionProvider"])
    tokenizer = tokenizer.compile()
    heap.release_freed_memory()
    return tokenizer, session
