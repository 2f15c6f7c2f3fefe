"""A sentence embedding model on ONNX, from Hugging Face or a folder. Its libraries are the `search` extra."""

import hashlib
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from integrations.certificates import certificate_problem
from review.errors import BadInput

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
LIBRARIES = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")
TOKENIZER = "tokenizer.json"
WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
"""Where exporters put them, the quickest first."""
MAX_TOKENS = 64
"""Twice as many take longer and find no more."""
CURE = "Give --search-model or TERCET_SEARCH_MODEL another model, a folder, or `none` for full text alone."


class ModelFiles(NamedTuple):
    weights: Path
    tokenizer: Path


class Embedder:
    """Turns texts into vectors of length one, by the mean over their tokens."""

    def __init__(self, files: ModelFiles) -> None:
        # ONNX Runtime reports its use to its maker, unless it is told not to before it loads.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        from onnxruntime import InferenceSession, SessionOptions
        from tokenizers import Tokenizer, Truncation

        options = SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            tokenizer = Tokenizer.from_file(files.tokenizer)
            tokenizer.padding, tokenizer.truncation = None, Truncation(MAX_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._session = InferenceSession(files.weights, options, providers=["CPUExecutionProvider"])
            self._vector("a trial")
        except Exception as error:  # ONNX Runtime's errors share no other base.
            cause = str(error).partition("\n")[0].rstrip(".")
            raise BadInput(f"The model in {files.tokenizer.parent} cannot be run: {cause}. {CURE}") from None
        self.fingerprint = _fingerprint(files)
        """Tells this model, and the way it is run, from any other."""

    def embed(self, texts: Sequence[str]) -> list[bytes]:
        """The vector of each text. Each runs alone, since a quantized model's result depends on its batch."""
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            return list(threads.map(self._vector, texts))

    def similarities(self, text: str, vectors: Sequence[bytes]) -> list[float]:
        """The cosine between a text and each of the vectors that `embed` made."""
        import numpy

        wanted = numpy.frombuffer(self._vector(text), numpy.float16)
        rows = numpy.frombuffer(b"".join(vectors), numpy.float16).reshape(-1, len(wanted))
        return list(numpy.einsum("ij,j", rows, wanted, dtype=numpy.float32).tolist())

    def _vector(self, text: str) -> bytes:
        import numpy

        ids = numpy.array([self._tokenizer.encode(text).ids], numpy.int64)
        offered = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
        output = self._session.run(None, {port.name: offered[port.name] for port in self._session.get_inputs()})[0]
        mean = output.reshape(-1, output.shape[-1]).mean(axis=0)
        return bytes((mean / numpy.linalg.norm(mean)).astype(numpy.float16).tobytes())


def installed() -> bool:
    return all(map(find_spec, LIBRARIES))


def find_model(name: str) -> ModelFiles | None:
    """A folder's model, or one that was downloaded before. It never uses the network."""
    folder = Path(os.path.expanduser(name))  # noqa: PTH111 - `Path.expanduser` raises for an unknown user.
    # A repository must not replace the default model by holding a folder of its name.
    if name.startswith((".", "/", "~")) or (name != DEFAULT_MODEL and os.path.isdir(folder)):  # noqa: PTH112
        if not (files := _in_folder(folder)):
            raise BadInput(f"{name} is not a folder with {TOKENIZER} and model.onnx or onnx/model.onnx. {CURE}")
        return files
    from huggingface_hub import try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(name, TOKENIZER)
    except ValueError:
        raise BadInput(f"{name!r} is neither a folder nor a name such as {DEFAULT_MODEL}. {CURE}") from None
    return _in_folder(Path(cached).parent) if isinstance(cached, str) else None


def download_model(name: str) -> ModelFiles:
    """Fetches a model into Hugging Face's own cache."""
    from huggingface_hub import hf_hub_download, list_repo_files

    try:
        offered = list_repo_files(name)
        if weights := next((file for file in WEIGHTS if file in offered and TOKENIZER in offered), None):
            return ModelFiles(Path(hf_hub_download(name, weights)), Path(hf_hub_download(name, TOKENIZER)))
    except Exception as error:  # The client lets its HTTP library's errors through.
        raise BadInput(f"The model {name} could not be downloaded from Hugging Face. {_cause(error)} {CURE}") from None
    raise BadInput(f"The model {name} lacks {TOKENIZER} or ONNX weights. {CURE}")


def _cause(error: Exception) -> str:
    """Why a download failed. The client's own message is not used, since it may quote a signed address."""
    from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled

    if isinstance(error, OfflineModeIsEnabled):
        return "HF_HUB_OFFLINE is set."
    if isinstance(error, HfHubHTTPError):
        status = error.response.status_code
        return f"It answered {status}: " + ("check the name." if status in (401, 403, 404) else "try again later.")
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename} cannot be used: {error.strerror}. Check HF_HOME."
    return certificate_problem(error, "SSL_CERT_FILE") or "It could not be reached: check the network."


def _in_folder(folder: Path) -> ModelFiles | None:
    weights = next((folder / file for file in WEIGHTS if os.access(folder / file, os.R_OK)), None)
    return ModelFiles(weights, folder / TOKENIZER) if weights and os.access(folder / TOKENIZER, os.R_OK) else None


def _fingerprint(files: ModelFiles) -> str:
    digest = hashlib.sha256(f"the mean of {MAX_TOKENS} tokens, as float16".encode())
    for file in files:
        with file.open("rb") as content:
            digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()[:16]
