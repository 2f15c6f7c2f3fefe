"""The same fake behind Bedrock's, Vertex's and OpenAI's wire formats. Each request is read as a Messages one."""

import base64
import json
import re
import struct
import zlib
from urllib.parse import unquote

from tests.fakes.model import stream
from tests.fakes.model.rules import Invalid


def dialect(model, path):
    for kind in (Bedrock, Vertex, Chat):
        if found := re.fullmatch(kind.path, path):
            return kind(model, found)
    return Messages(model, None)


class Messages:
    path = "/v1/messages"
    content_type = "text/event-stream"

    def __init__(self, model, found):
        self.model, self.found = model, found

    def read(self, body):
        return body

    def keys(self, headers):
        return {headers["x-api-key"], headers.get("authorization", "").removeprefix("Bearer ")} - {None, ""}

    def failure(self, error):
        return stream.failure(error)

    def encode(self, events, call):
        return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events).encode()


class Vertex(Messages):
    path = r"/v1/projects/[\w-]+/locations/[\w-]+/publishers/anthropic/models/(.+):streamRawPredict"

    def read(self, body):
        if not body.pop("anthropic_version", None) or "model" in body:
            raise Invalid("anthropic_version is required, and the model belongs in the path")
        name = unquote(self.found[1])
        if self.model.policy_forbids_schemas and "format" in body.get("output_config", {}):
            raise Invalid(
                "Organization Policy constraint constraints/vertexai.allowedPartnerModelFeatures violated for "
                f"`projects/1234` attempting to use a disallowed feature structured_outputs for Partner model {name}."
            )
        return body | {"model": name, "stream": True}


class Bedrock(Vertex):
    path = r"/model/(.+)/invoke-with-response-stream"
    content_type = "application/vnd.amazon.eventstream"

    def keys(self, headers):
        signed = r"AWS4-HMAC-SHA256 Credential=([^/]+)/\d+/[\w-]+/bedrock/aws4_request"
        return set(re.findall(signed, headers.get("authorization", "")))

    def failure(self, error):
        return {"message": stream.failure(error)["error"]["message"]}

    def encode(self, events, call):
        return b"".join(map(self._frame, events))

    def _frame(self, event):
        if event["type"] == "error":
            names = {":message-type": "exception", ":exception-type": "modelStreamErrorException"}
            payload = {"message": event["error"]["message"]}
        else:
            names = {":message-type": "event", ":event-type": "chunk"}
            payload = {"bytes": base64.b64encode(json.dumps(event).encode()).decode()}
        head = b"".join(
            bytes([len(name)]) + name.encode() + struct.pack(">BH", 7, len(value)) + value.encode()
            for name, value in names.items()
        )
        data = head + json.dumps(payload).encode()
        frame = struct.pack(">II", len(data) + 16, len(head))
        frame += struct.pack(">I", zlib.crc32(frame)) + data
        return frame + struct.pack(">I", zlib.crc32(frame))


class Chat(Messages):
    path = "/v1/chat/completions"
    LIMITS = frozenset({"max_tokens", "max_completion_tokens"})
    FIELDS = LIMITS | frozenset(
        {"model", "messages", "response_format", "stream", "stream_options", "tools", "tool_choice"}
    )
    FINISHES = (
        ("end_turn", "stop"),
        ("tool_use", "tool_calls"),
        ("max_tokens", "length"),
        ("refusal", "content_filter"),
    )

    def read(self, body):
        if unknown := body.keys() - self.FIELDS:
            raise Invalid(f"{sorted(unknown)}: not supported")
        system, *rest = body["messages"]
        if not self.model.takes_tools and ("tools" in body or any(message["role"] == "tool" for message in rest)):
            raise Invalid(f"{body['model']} does not support tools")
        messages = []
        for message in rest:
            role = "assistant" if message["role"] == "assistant" else "user"
            if not messages or messages[-1]["role"] != role:
                messages.append({"role": role, "content": []})
            messages[-1]["content"] += self._blocks(message)
        functions = [tool["function"] for tool in body.get("tools", [])]
        if body["response_format"]["json_schema"]["schema"].get("additionalProperties") is not False:
            raise Invalid("a strict schema needs additionalProperties to be false")
        tools = [{"name": function["name"], "input_schema": function["parameters"]} for function in functions]
        plain = {name: body[name] for name in ("model", "stream")} | {"max_tokens": self._limit(body)}
        if "tool_choice" in body:
            plain["tool_choice"] = {"type": body["tool_choice"]}
        return plain | {"system": system["content"], "messages": messages, "tools": tools}

    def _limit(self, body):
        if "max_tokens" in body and self.model.behind(body["model"]).startswith(("o1", "o3", "o4", "gpt-5")):
            cause = "Unsupported parameter: 'max_tokens' is not supported with this model."
            raise Invalid(f"{cause} Use 'max_completion_tokens' instead.")
        if "max_completion_tokens" in body and self.model.old_chat_server == "refuses":
            raise Invalid("[{'type': 'extra_forbidden', 'loc': ('body', 'max_completion_tokens')}]")
        newer = None if self.model.old_chat_server else body.get("max_completion_tokens")
        return newer or body.get("max_tokens") or self.model.context_tokens

    def _blocks(self, message):
        if message["role"] == "tool":
            return [{"type": "tool_result", "tool_use_id": message["tool_call_id"], "content": message["content"]}]
        texts = re.split(r"\n\n(?=You are the (?:\S+ specialist|verifier|fixer)\.)", message["content"])
        return [{"type": "text", "text": text} for text in texts if text] + [
            {"type": "tool_use", "id": call["id"], "input": json.loads(call["function"]["arguments"])}
            for call in message.get("tool_calls", [])
        ]

    def encode(self, events, call):
        chunks = [chunk for event in events for chunk in self._chunks(event, call)]
        return "".join(
            f"data: {chunk if isinstance(chunk, str) else json.dumps(chunk)}\n\n" for chunk in chunks
        ).encode()

    def _chunks(self, event, call):
        def choice(delta, finish=None):
            return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}

        match event:
            case {"type": "message_start"}:
                yield choice({"role": "assistant", "content": None})
            case {"content_block": {"type": "tool_use", "id": id_, "name": name}, "index": index}:
                yield choice({"tool_calls": [{"index": index, "id": id_, "function": {"name": name}}]})
            case {"delta": {"partial_json": piece}, "index": index}:
                yield choice({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})
            case {"delta": {"thinking": piece}}:
                yield choice({"reasoning_content": piece})
            case {"delta": {"text": piece}}:
                yield choice({"content": piece})
            case {"delta": {"stop_reason": reason}}:
                yield choice({}, dict(self.FINISHES)[reason])
            case {"type": "message_stop"}:
                usage = {"prompt_tokens": call.usage.input_tokens, "completion_tokens": call.usage.output_tokens}
                yield from [{"choices": [], "usage": usage}] if self.model.counts_tokens else []
                yield "[DONE]"
            case {"type": "error", "error": error}:
                yield {"error": error}
