"""How questions are drawn from a text with no language model: statements, terms, stems, wrong options."""
