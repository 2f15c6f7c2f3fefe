"""What is behind a finding: its code, its rule, who reported it, the ruling on it, and what that cost."""

from reports import escape, finding_text, proofs, wording
from reports.formats.markdown_writer import Writer, blocks
from review.finding import Finding
from review.usage import Call
from review.value import Value


class Exchange(Value):
    call: Call
    prompt: str
    answer: str


class Explanation(Value):
    finding: Finding
    review_id: str
    reported: Exchange | None = None
    ruled: Exchange | None = None


def comment(explained: Explanation) -> str:
    """The explanation as a comment. Prompts stay off the pull request: they hold the team's memory."""
    finding, write = explained.finding, Writer(max_items=1)
    evidence = write.code(finding.ruling.evidence) if finding.ruling else ""
    return blocks(
        write.title(finding),
        write.where(finding),
        write.code(finding.quote),
        write.prose(finding.message),
        "\n".join(f"- **{label}:** {write.line(text)}" for label, text in _facts(explained)),
        evidence and blocks("The ruling rests on:", evidence),
        Writer().proof(finding),
        f"<sub>`tercet explain {explained.review_id} {finding.id}` also prints any prompt and raw answer.</sub>",
    )


def text(explained: Explanation) -> str:
    finding = explained.finding
    evidence = finding.ruling.evidence if finding.ruling else ""
    parts = [
        f"{finding_text.severity(finding)}: {finding.title}\n{finding.where} · finding {finding.id}",
        _indented(finding.quote),
        finding.message,
        "\n".join(f"{label + ':':<14}{fact}" for label, fact in _facts(explained)),
        evidence and f"The ruling rests on:\n{_indented(evidence)}",
        _test(finding),
        _fix(finding),
    ]
    for exchange in filter(None, (explained.reported, explained.ruled)):
        role = exchange.call.role
        parts += [f"── Prompt: {role} ──", exchange.prompt, f"── Raw answer: {role} ──", exchange.answer]
    return escape.visible(blocks(*parts))


def _test(finding: Finding) -> str:
    if not ((proof := proofs.described(finding)) and proof.test):
        return ""
    return blocks(
        f"The test, {proof.file}:\n{_indented(proof.test)}",
        proof.failure and f"On the head:\n{_indented(proof.failure)}",
    )


def _fix(finding: Finding) -> str:
    if finding.edits:
        return "\n".join(filter(None, finding_text.patch(finding)))
    diff = finding_text.fix_diff(finding)
    return diff and f"Suggested fix:\n{_indented(diff)}"


def _facts(explained: Explanation) -> list[tuple[str, str]]:
    finding, dismissal = explained.finding, explained.finding.dismissal
    facts = {
        "Rule": _rule(finding),
        "Specialist": ", ".join(finding.specialists),
        "Ruling": _ruling(finding),
        "Objector": (finding.ruling and finding.ruling.objector) or "",
        "Lowered from": (finding.ruling and finding.ruling.lowered_from) or "",
        "Proof": f"{proof.label}. {proof.why}" if (proof := proofs.described(finding)) else "",
        "Fix": f"That of finding `{finding.shares_fix}`" if finding.shares_fix else "",
        **({dismissal.kind.capitalize(): f"By {dismissal.author}: {dismissal.reason}"} if dismissal else {}),
        "Fixed in": (finding.fixed_in or "")[:7],
        "Reported by": "A static check, at no cost" if finding.static else _call(explained.reported),
        "Imported": ", ".join(finding.imported),
        "Verified by": _call(explained.ruled),
    }
    return [(label, fact) for label, fact in facts.items() if fact]


def _rule(finding: Finding) -> str:
    if finding.check:
        return f"`{finding.check}`"
    return "" if finding.foreign else "None: this is the specialist's own judgement"


def _ruling(finding: Finding) -> str:
    if finding.certain:
        return "Certain, whatever a model says"
    if finding.ruling is None:
        return "The verifier gave none" if finding.awaits_ruling else "None"
    kind = finding_text.PREEXISTING if finding.ruled("preexisting") else finding.ruling.kind.capitalize()
    if finding.severity == "suggestion" and finding.ruled("uncertain") and not finding.is_open:
        kind = "Uncertain, so it was set aside"
    return f"{kind}. {finding.ruling.reason}".strip()


def _call(exchange: Exchange | None) -> str:
    if exchange is None:
        return ""
    call, usage = exchange.call, exchange.call.usage
    if call.replayed:
        return f"{call.model}, from the cache, at no cost"
    tokens = f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"
    return f"{call.model}, in a call that cost {wording.dollars(usage.cost_usd)} ({tokens})"


def _indented(code: str) -> str:
    return "\n".join(f"    {line}" for line in finding_text.split_lines(code))
