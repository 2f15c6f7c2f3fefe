"""What the Messages API refuses with a 400."""

import hashlib

from tests.fakes.model.script import blocks

REQUIRED = {"model", "max_tokens", "messages"}
OPTIONAL = {"system", "tools", "tool_choice", "output_config", "stream", "metadata", "stop_sequences"}
BLOCK_KEYS = {
    "text": {"text", "cache_control"},
    "thinking": {"thinking", "signature"},
    "tool_use": {"id", "name", "input", "cache_control"},
    "tool_result": {"tool_use_id", "content", "is_error", "cache_control"},
}
WITHOUT_EFFORT = (
    "claude-3",
    "haiku-4-5",
    "sonnet-4-5",
    "sonnet-4-0",
    "sonnet-4-2025",
    "opus-4-0",
    "opus-4-1",
    "opus-4-2025",
)
SCHEMA_KEYS = {
    *("type", "title", "description", "default", "enum", "const", "format", "$ref", "$defs", "anyOf", "allOf"),
    *("properties", "required", "additionalProperties", "items", "minItems"),
}


class Invalid(Exception):
    pass


def signature(thinking):
    return hashlib.sha256(thinking.encode()).hexdigest()[:24]


def check(body, serves):
    """`serves` is the model behind the name in the request."""
    _require(body.keys() >= REQUIRED, f"{sorted(REQUIRED - body.keys())}: Field required")
    _only(body, REQUIRED | OPTIONAL)
    _require(type(body["max_tokens"]) is int and body["max_tokens"] > 0, "max_tokens: must be a positive integer")
    _require(body.get("tool_choice", {}).get("type") not in ("any", "tool"), "tool_choice: cannot be forced")
    _require(body.get("tools") or "tool_choice" not in body, "tool_choice: may only be given with tools")
    for tool in body.get("tools", []):
        _only(tool, {"name", "description", "input_schema", "strict", "cache_control"})
        _require(tool["input_schema"].get("type") == "object", "tools: input_schema must be of type object")
    config = body.get("output_config", {})
    _only(config, {"effort", "format"})
    _require(config.get("effort", "high") in ("low", "medium", "high", "xhigh", "max"), "effort: unknown level")
    old = any(name in serves.replace(".", "-").replace("@", "-") for name in WITHOUT_EFFORT)
    _require(not (old and "effort" in config), "This model does not support the effort parameter.")
    if "format" in config:
        _check_schema(config["format"]["schema"])
    _check_messages(body["messages"])
    system = blocks(body.get("system", []))
    content = system + [block for message in body["messages"] for block in blocks(message["content"])]
    for block in content:
        _check_block(block)
    marks = sum("cache_control" in block for block in content + body.get("tools", []))
    _require(marks <= 4, f"A maximum of 4 blocks with cache_control may be provided. Found {marks}.")


def _check_messages(messages):
    _require(messages and messages[-1]["role"] == "user", "messages: must end with a user message; no prefill")
    asked = []
    for message in messages:
        _only(message, {"role", "content"})
        content = blocks(message["content"])
        _require(content, "messages: content must be non-empty")
        _require(content[-1]["type"] != "thinking", "messages: the final block cannot be thinking")
        answered = [block["tool_use_id"] for block in content if block["type"] == "tool_result"]
        _require(sorted(answered) == sorted(asked), "messages: each tool_use needs one tool_result right after it")
        leading = all(block["type"] == "tool_result" for block in content[: len(answered)])
        _require(leading, "messages: tool_result blocks must come first")
        asked = [block["id"] for block in content if block["type"] == "tool_use"]


def _check_block(block):
    _only(block, BLOCK_KEYS[block["type"]] | {"type"})
    if block["type"] == "text":
        _require(block["text"].strip(), "text content blocks must contain non-whitespace text")
    if block["type"] == "thinking":
        _require(block["signature"] == signature(block["thinking"]), "Invalid signature in thinking block")


def _check_schema(schema):
    _only(schema, SCHEMA_KEYS)
    _require(schema.get("minItems", 0) <= 1, "schema: minItems above 1 is not supported")
    if schema.get("type") == "object":
        _require(schema.get("additionalProperties") is False, "schema: additionalProperties must be false")
    inner = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    inner += [*schema.get("anyOf", []), *schema.get("allOf", []), *filter(None, [schema.get("items")])]
    for part in inner:
        _check_schema(part)


def _only(mapping, known):
    _require(mapping.keys() <= known, f"{', '.join(sorted(mapping.keys() - known))}: not supported")


def _require(holds, message):
    if not holds:
        raise Invalid(message)
