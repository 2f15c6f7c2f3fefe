"""Tells a failed certificate check from a network that is down, for every service."""

import re
import ssl

FAILED_CHECK = re.compile(
    r"certificate[ _]verif\w+[ _]failed|server verification failed|SSL certificate (problem|OpenSSL verify)"
    r"|certificate subject name",
    re.IGNORECASE,
)
"""In the words of Python, and of git with OpenSSL or GnuTLS."""
OUT_OF_DATE = re.compile(r"has expired|not yet valid", re.IGNORECASE)
OTHER_HOST = re.compile(r"(hostname|address) mismatch|certificate subject name", re.IGNORECASE)


def certificate_problem(error: BaseException | str, setting: str) -> str | None:
    """Says why a server's certificate was refused and what to do, or returns None if that is not what failed.

    `error` is an exception or a program's output. `setting` is the variable from which the client takes its
    authorities. The result speaks of "its certificate", so it follows a sentence that names the server.
    """
    said = [error] if isinstance(error, str) else list(map(_words, _chain(error)))
    text = "\n".join(filter(FAILED_CHECK.search, said))
    if not text:
        return None
    if OUT_OF_DATE.search(text):
        return "Its certificate has expired or is not yet valid. Renew it, or correct this machine's clock."
    if OTHER_HOST.search(text):
        return "Its certificate is for another host name. Use the name that the certificate holds."
    return (
        "Its certificate is not trusted. If a private certificate authority signed it, "
        f"set {setting} in the environment to a PEM file that includes that authority."
    )


def _chain(error: BaseException) -> list[BaseException]:
    chain = [error]
    while (earlier := chain[-1].__cause__ or chain[-1].__context__) and earlier not in chain:
        chain.append(earlier)
    return chain


def _words(error: BaseException) -> str:
    # macOS and Windows word the failure in their own way.
    return f"certificate verify failed: {error}" if isinstance(error, ssl.SSLCertVerificationError) else str(error)
