"""A conda channel on loopback, under /conda-forge, for real micromamba and pixi."""

import hashlib
import json

from .index import Index, IndexHandler
from .mirror import pack


class ChannelHandler(IndexHandler):
    def do_GET(self):
        if self.path in self.server.files:
            return super().do_GET()
        self.server.requests.append(self.path)
        return self.send_error(404)

    do_HEAD = do_GET


class Channel(Index):
    def __init__(self, subdir="linux-64"):
        super().__init__()
        self.subdir = subdir
        self.RequestHandlerClass = ChannelHandler
        self.address, self.records = f"{self.url}/conda-forge", {}

    def add_archive(self, name, content, record):
        self.files[f"/conda-forge/{record['subdir']}/{name}"] = content
        self.records[name] = record | {"size": len(content),
                                       "md5": hashlib.md5(content).hexdigest(),
                                       "sha256": hashlib.sha256(content).hexdigest()}
        for subdir in (self.subdir, "noarch"):
            self.files[f"/conda-forge/{subdir}/repodata.json"] = json.dumps(
                {"info": {"subdir": subdir}, "packages": self.listed(subdir, ".bz2"),
                 "packages.conda": self.listed(subdir, ".conda")}).encode()

    def listed(self, subdir, ending):
        return {name: record for name, record in self.records.items()
                if record["subdir"] == subdir and name.endswith(ending)}

    def add_package(self, name, version, build, *depends, number=0, files=None):
        record = {"name": name, "version": version, "build": build, "build_number": number,
                  "depends": depends, "subdir": self.subdir}
        files = files or {}
        content = {"info/index.json": json.dumps(record), "info/files": "\n".join(files), **files}
        packed = pack("", {f"!{path}": text for path, text in content.items()}, "bz2")
        self.add_archive(f"{name}-{version}-{build}.tar.bz2", packed, record)
