"""A Python project that pip and uv can build with nothing from an index."""

BACKEND = '''import os, zipfile
NAME = {name!r}
INFO = NAME + "-1.0.dist-info/"


def pack(folder, files):
    files[INFO + "METADATA"] = "Metadata-Version: 2.1\\nName: %s\\nVersion: 1.0\\n" % NAME
    files[INFO + "WHEEL"] = "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n"
    files[INFO + "RECORD"] = "".join(path + ",,\\n" for path in [*files, INFO + "RECORD"])
    with zipfile.ZipFile(os.path.join(folder, NAME + "-1.0-py3-none-any.whl"), "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)
    return NAME + "-1.0-py3-none-any.whl"


def build_wheel(folder, config_settings=None, metadata_directory=None):
    return pack(folder, {{NAME + ".py": ""}})


def build_editable(folder, config_settings=None, metadata_directory=None):
    return pack(folder, {{NAME + ".pth": os.getcwd()}})
'''


def source_tree(folder, name):
    folder.mkdir(parents=True)
    (folder / "pyproject.toml").write_text(
        '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n')
    (folder / "backend.py").write_text(BACKEND.format(name=name))
    (folder / f"{name}.py").write_text("")
