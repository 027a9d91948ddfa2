"""TLS for the servers on loopback."""

import ssl
import subprocess
import tempfile
from pathlib import Path


def self_signed():
    """Returns a server's context, and the certificate that a client must trust."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run("openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -addext "
                       "subjectAltName=IP:127.0.0.1 -keyout key -out cert".split(),
                       cwd=folder, check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(f"{folder}/cert", f"{folder}/key")
        return context, Path(folder, "cert").read_text()
