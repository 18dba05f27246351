"""One account of a study, from which every page takes its verdicts."""
