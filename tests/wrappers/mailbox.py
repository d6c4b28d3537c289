"""A loopback mail server that records the messages it receives."""

import email
import email.policy
import socketserver
import threading
from contextlib import ExitStack, contextmanager, suppress


class _Session(socketserver.BaseRequestHandler):
    def handle(self):
        with ExitStack() as stack, suppress(OSError):
            self.request.sendall(b"220 ready\r\n")
            if self.converse(self.request, b"STARTTLS" if self.server.tls else b"HELP"):
                secure = self.server.tls.wrap_socket(self.request, server_side=True)
                self.converse(stack.enter_context(secure), b"AUTH PLAIN")

    def converse(self, connection, offer):
        """True if the client asks for TLS."""
        answers = {b"EHLO": b"250-hello\r\n250 " + offer, b"STAR": b"220 go", b"AUTH": b"235 in"}
        with connection.makefile("rb") as lines:
            for line in lines:
                self.server.heard.append(line)
                verb = line[:4].upper()
                if verb == b"DATA":
                    connection.sendall(b"354 go on\r\n")
                    content = b"".join(iter(lines.readline, b".\r\n"))
                    message = email.message_from_bytes(content, policy=email.policy.default)
                    self.server.mail.append(message)
                answer = b"221 bye" if verb == b"QUIT" else answers.get(verb, b"250 ok")
                if b"<nobody@" in line:
                    answer = b"550 unknown"
                connection.sendall(answer + b"\r\n")
                if verb == b"STAR":
                    return True
        return False


@contextmanager
def mailbox():
    """Set the server's `tls` to an SSL context to make it offer STARTTLS."""
    with socketserver.TCPServer(("127.0.0.1", 0), _Session) as server:
        server.mail, server.heard, server.tls = [], [], None
        server.place = f"127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
