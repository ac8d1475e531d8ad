"""Numbers, signs and units as people, keyboards and LaTeX write them, brought to one plain form."""

import re

NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_SIGNS = str.maketrans("−–·⋅∙÷μΩ[]{}", "--***/µΩ()()", "$€£¥")
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-")
_LOWERED = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_REWRITES = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"\\(?:text|mathrm|operatorname)\s*\{([^{}]*)\}", r" \1"),
        (r"\\mu\s*", "µ"),
        (r"\\Omega", "Ω"),
        (r"\^\s*\{?\\circ\}?\s*", "°"),
        (r"[º˚]", "°"),
        (r"℃", "°C"),
        (r"\\times", "×"),
        (r"\\cdot", "*"),
        (r"\\pi\b|π", " pi "),
        (r"\{,\}", ","),
        (r"\\[,;! ()]|\\(?=[%$])|~", " "),
        (r"\*\*", "^"),
        (r"√\s*([\w.]+)", r"sqrt(\1)"),
        (r"√", "sqrt"),
    )
]
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:[, \u00a0\u2009\u202f]\d{3})+(?![\d,])")
_TIMES_TEN = re.compile(
    r"(?<![\w^.])(\d+\.?\d*|\.\d+)\s*[×xX]\s*10\s*\^\s*(?:\(\s*([-+]?\d+)\s*\)|([-+]?\d+)(?![\d.]))"
)


def plain_notation(text: str) -> str:
    """`2.5 × 10⁻³` becomes one number, so that dividing by it divides by all of it."""
    for pattern, plain in _REWRITES:
        text = pattern.sub(plain, text)
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻]+", lambda power: f"^{power[0].translate(_RAISED)}", text)
    text = text.translate(_SIGNS).translate(_LOWERED)
    text = _THOUSANDS.sub(lambda number: re.sub(r"\D", "", number[0]), text)
    text = _TIMES_TEN.sub(lambda found: f"{found[1]}e{found[2] or found[3]}", text)
    return text.replace("×", "*").strip()
