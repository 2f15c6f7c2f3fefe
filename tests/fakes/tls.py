"""A private certificate authority, for loopback servers that speak TLS.

authority = Authority(tmp_path)
server.socket = authority.context().wrap_socket(server.socket, server_side=True)
monkeypatch.setenv("SSL_CERT_FILE", str(authority.file))
"""

import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

NAME = x509.Name.from_rfc4514_string("CN=Acme's own authority")
SIGNS_CERTIFICATES = x509.KeyUsage(False, False, False, False, False, True, True, False, False)


class Authority:
    def __init__(self, folder):
        self.file, self._key = folder / "authority.pem", ec.generate_private_key(ec.SECP256R1())
        constraints = x509.BasicConstraints(ca=True, path_length=None)
        self.file.write_bytes(self._sign(NAME, self._key, [constraints, SIGNS_CERTIFICATES], days=1))

    def context(self, address="127.0.0.1", *, expired=False):
        """A server's context, with a certificate for this address."""
        key, chain = ec.generate_private_key(ec.SECP256R1()), self.file.with_name("server.pem")
        names = x509.SubjectAlternativeName([x509.IPAddress(ip_address(address))])
        certificate = self._sign(x509.Name.from_rfc4514_string("CN=server"), key, [names], days=-1 if expired else 1)
        chain.write_bytes(certificate + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(chain)
        return context

    def _sign(self, subject, key, extensions, days):
        now = datetime.now(UTC)
        start, end = now - timedelta(days=2), now + timedelta(days=days)
        builder = x509.CertificateBuilder(NAME, subject, key.public_key(), x509.random_serial_number(), start, end)
        for extension in extensions:
            builder = builder.add_extension(extension, critical=True)
        builder = builder.add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        issuer = x509.AuthorityKeyIdentifier.from_issuer_public_key(self._key.public_key())
        signed = builder.add_extension(issuer, critical=False).sign(self._key, hashes.SHA256())
        return signed.public_bytes(Encoding.PEM)
