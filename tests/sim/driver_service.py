"""NVIDIA's two look-ups of drivers, on loopback. It also serves as a proxy for itself."""

import http.server
import json
import threading

LINK = "https://us.download.nvidia.com/Windows/621.01/621.01-desktop-dch-whql.exe"
LISTING = """<?xml version="1.0"?><LookupValueSearch><LookupValues>
<LookupValue ParentID="140"><Name>NVIDIA GeForce RTX 6090 D</Name><Value>2001</Value></LookupValue>
<LookupValue ParentID="140"><Name>NVIDIA GeForce RTX 6090</Name><Value>2000</Value></LookupValue>
</LookupValues></LookupValueSearch>"""


class DriverService(http.server.ThreadingHTTPServer):
    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Request)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http{'s' * bool(tls)}://127.0.0.1:{self.server_port}"
        self.requests, self.status = [], 200
        self.driver = {"Success": "1", "Version": "621.01", "IsBeta": "0", "DownloadURL": LINK}
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


class Request(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        reply = json.dumps({"Success": "1", "IDS": [{"downloadInfo": self.server.driver}]})
        body = (LISTING if "lookupValueSearch" in self.path else reply).encode()
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
