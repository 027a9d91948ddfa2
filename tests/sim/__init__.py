"""A simulated PC: Wine as Windows, small chroots as WSL distros, and a broker between them."""
