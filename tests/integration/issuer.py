"""An OAuth 2 identity provider for the tests, with the client-credentials grant.

issuer.py keys DIR                            makes the signing key, and jwks.json for the broker
issuer.py token DIR USER                      prints a token
issuer.py serve DIR PASSWORD http|https PORT  gives a token to any user with that password
"""

import base64
import json
import ssl
import subprocess
import sys
import time
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

LIFE_SECONDS = 3600


def openssl(*arguments: str | Path, given: bytes = b"") -> bytes:
    command = ["openssl", *arguments]
    return subprocess.run(command, input=given, capture_output=True, check=True).stdout


def encode(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def make_keys(folder: Path) -> None:
    openssl("genrsa", "-out", folder / "issuer.key", "2048")
    modulus = openssl("rsa", "-in", folder / "issuer.key", "-noout", "-modulus").decode()
    number = encode(bytes.fromhex(modulus.removeprefix("Modulus=")))
    key = {"kty": "RSA", "kid": "1", "alg": "RS256", "use": "sig", "e": "AQAB", "n": number}
    (folder / "jwks.json").write_text(json.dumps({"keys": [key]}))


def token(folder: Path, user: str) -> str:
    now = int(time.time())
    header = {"alg": "RS256", "typ": "JWT", "kid": "1"}
    claims = {"sub": user, "aud": "kafka", "iat": now, "exp": now + LIFE_SECONDS}
    text = ".".join(encode(json.dumps(part).encode()) for part in (header, claims))
    signature = openssl("dgst", "-sha256", "-sign", folder / "issuer.key", given=text.encode())
    return f"{text}.{encode(signature)}"


def serve(folder: Path, password: str, scheme: str, port: str) -> None:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            self.rfile.read(int(self.headers.get("Content-Length", "0")))
            basic = self.headers.get("Authorization", "").removeprefix("Basic ")
            user, _, given = base64.b64decode(basic).decode().partition(":")
            if given == password:
                status, answer = HTTPStatus.OK, {"access_token": token(folder, user)}
            else:
                status, answer = HTTPStatus.UNAUTHORIZED, {"error": "invalid_client"}
            body = json.dumps(answer).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    server = ThreadingHTTPServer(("127.0.0.1", int(port)), Handler)
    if scheme == "https":
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(folder / "server.pem")
        server.socket = tls.wrap_socket(
            server.socket, server_side=True, do_handshake_on_connect=False
        )
    print("The issuer is ready.", file=sys.stderr, flush=True)
    server.serve_forever()


if __name__ == "__main__":
    verb, directory, *rest = sys.argv[1:]
    if verb == "keys":
        make_keys(Path(directory))
    elif verb == "token":
        print(token(Path(directory), *rest))
    else:
        serve(Path(directory), *rest)
