import io

from PIL import Image
from pptx import Presentation
from pptx.util import Inches


def deck_with_a_picture(words="A neap tide is the weakest tide of the month."):
    deck, picture = Presentation(), io.BytesIO()
    Image.radial_gradient("L").resize((400, 300)).save(picture, "PNG")
    for title, text in (("Dunes", "Dunes move with the wind."), ("Neap tides", words)):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, text
    slide.shapes.add_picture(picture, Inches(2), Inches(3), Inches(4))
    deck.save(file := io.BytesIO())
    return file.getvalue()
