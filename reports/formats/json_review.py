"""The public JSON. Every field is spelt out, so that an internal rename cannot change it."""

from typing import Any

from reports import approval, audit, proofs, selection
from review.authority import Override
from review.dependency import DependencyChange
from review.finding import Dropped, Finding, Ruling
from review.fix import as_diff
from review.intent import Requirement
from review.record import Decision, Question, Review
from review.usage import Call, Usage

Json = dict[str, Any]


def document(review: Review, *, full: bool = True) -> Json:
    """The review as JSON. Without `full`, the lists that grow with the change are left out."""
    change = review.change
    outline = {
        "schema": 1,
        "id": review.id,
        "repository": change.repository,
        "number": change.number,
        "branch": change.branch,
        "base": change.base,
        "head": change.head,
        "since": review.since,
        "title": change.title,
        "author": change.author,
        "url": change.url,
        "created_at": review.created_at.isoformat(),
        "status": review.status,
        "verdict": review.verdict,
        "reason": review.reason,
        "overview": review.overview or None,
        "model": review.model,
        "revisions": review.revisions,
        "scores": dict(review.scores),
        "requirements": [_requirement(requirement) for requirement in review.purpose.requirements],
        "requirements_failure": review.purpose.failure,
        "failing_checks": list(review.intent.failing_checks),
        "questions": [_question(question) for question in review.questions],
        "decisions": [_decision(review, decision) for decision in review.decisions],
        "inherited_decisions": [_decision(review, decision) for decision in review.inherited],
        "override": _override(review.override) if review.override else None,
        "notices": [*review.notices, *proofs.notices(review)],
        "usage": _usage(review.usage),
    }
    return outline | _lists(review) if full else outline


def _lists(review: Review) -> Json:
    return {
        "findings": [_finding(finding) for finding in review.open_findings],
        "set_aside": [_finding(finding) for finding in review.findings if not finding.is_open],
        "dropped": [_dropped(claim) for claim in review.dropped],
        "files": [{"path": file.path, "state": file.state, "reason": file.reason} for file in review.files],
        "lean_files": selection.lean_paths(review),
        "dependencies": [_dependency(dependency) for dependency in review.dependencies],
        **({"audit": audit.document(review.audit)} if review.audit else {}),
        "reach": [
            {
                "path": symbol.path,
                "line": symbol.line,
                "symbol": symbol.name,
                "callers": symbol.callers,
                "tests": symbol.tests,
            }
            for symbol in review.reach.symbols
        ],
        "trace": [
            {"node": step.node, "round": step.round, "seconds": step.seconds, "note": step.note}
            for step in review.trace
        ],
        "calls": [_call(call) for call in review.calls],
    }


def _finding(finding: Finding) -> Json:
    ruling, dismissal = finding.ruling, finding.dismissal
    return {
        "id": finding.id,
        "specialist": finding.specialist,
        "also": list(finding.also),
        "severity": finding.severity,
        "path": finding.path,
        "line": finding.line,
        "end_line": finding.end_line,
        "side": finding.side,
        "title": finding.title,
        "message": finding.message,
        "other_failures": finding.other_failures,
        "quote": finding.quote,
        "fix": finding.fix,
        "patch": as_diff(finding.edits) or None,
        "shares_fix": finding.shares_fix,
        "check": finding.check,
        **({"fingerprint": finding.leak.fingerprint} if finding.leak else {}),
        **({"imported": list(finding.imported)} if finding.imported else {}),
        "ruling": _ruling(ruling) if ruling else None,
        "proof": _proof(finding),
        "carried": finding.carried,
        "fixed_in": finding.fixed_in,
        "dismissal": {"author": dismissal.author, "reason": dismissal.reason} if dismissal else None,
        "waived": dismissal is not None and dismissal.kind == "waived",
    }


def _proof(finding: Finding) -> Json | None:
    if not (proof := finding.proof):
        return None
    return {
        "state": proof.state,
        "test": proof.test or None,
        "file": proof.file or None,
        "base": proof.base and proof.base.outcome,
        "head": proof.head and proof.head.outcome,
        "fixed": proof.fixed and proof.fixed.outcome,
        "failure": (proof.head and proof.head.detail) or None,
        "why": proofs.why(finding),
    }


def _ruling(ruling: Ruling) -> Json:
    return {
        "kind": ruling.kind,
        "reason": ruling.reason,
        "evidence": ruling.evidence,
        "lowered_from": ruling.lowered_from,
    }


def _requirement(requirement: Requirement) -> Json:
    return {
        "text": requirement.text,
        "source": requirement.source,
        "state": requirement.state,
        "reason": requirement.reason,
    }


def _dependency(dependency: DependencyChange) -> Json:
    return {
        "path": dependency.path,
        "name": dependency.name,
        "kind": dependency.kind,
        "before": dependency.before,
        "after": dependency.after,
    }


def _dropped(claim: Dropped) -> Json:
    return {
        "specialist": claim.specialist,
        "path": claim.path,
        "line": claim.line,
        "title": claim.title,
        "quote": claim.quote,
        "reason": claim.reason,
    }


def _question(question: Question) -> Json:
    return {
        "kind": question.kind,
        "text": question.text,
        "why": question.why,
        "finding": question.finding,
        "paths": list(question.paths),
        "cost_usd": question.cost_usd,
    }


def _decision(review: Review, decision: Decision) -> Json:
    return {
        "answer": decision.answer,
        "author": decision.author,
        "note": decision.note,
        "at": decision.at.isoformat(),
        "passed": [finding.id for finding in approval.passed_findings(review, decision)],
    }


def _override(override: Override) -> Json:
    return {"author": override.author, "reason": override.reason, "at": override.at.isoformat()}


def _call(call: Call) -> Json:
    return {
        "id": call.id,
        "role": call.role,
        "round": call.round,
        "model": call.model,
        "seconds": call.seconds,
        "replayed": call.replayed,
        "usage": _usage(call.usage),
    }


def _usage(usage: Usage) -> Json:
    return {
        "requests": usage.requests,
        "input_tokens": usage.input_tokens,
        "cache_read_tokens": usage.cache_read_tokens,
        "cache_write_tokens": usage.cache_write_tokens,
        "output_tokens": usage.output_tokens,
        "cost_usd": round(usage.cost_usd, 6),
    }
