import io

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image, ImageChops, ImageDraw, ImageOps

from softmax_course import read_digit
from softmax_course.teaching import photograph, sketch


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return io.BytesIO(file.getvalue())


def on_nothing(image, colour):
    ink = Image.new("RGBA", image.size, colour)
    ink.putalpha(ImageOps.invert(image))
    return ink


def turned(image, kind):
    exif = Image.Exif()
    exif[0x0112] = 6  # "turn me clockwise to view"
    return saved(image.rotate(90), kind, exif=exif.tobytes())


def in_a_corner(image):
    page = Image.new("L", (1200, 900), "white")
    page.paste(image.reduce(2), (1000, 60))
    return page


def squared(image):
    grey = np.array(image)
    for lines in grey[5::20], grey[:, 5::20]:
        np.minimum(lines, 200, out=lines)
    return Image.fromarray(grey)


def behind(image, shape, box, shade):
    """The page, darkened by something with a sharp edge."""
    layer = Image.new("L", image.size, "white")
    getattr(ImageDraw.Draw(layer), shape)(box, fill=shade)
    return ImageChops.multiply(image, layer)


def fine(image):
    return ImageOps.expand(image, 150, "white")


def on_a_desk(image):
    return ImageOps.expand(fine(image), 100, 60)


def deep(image):
    return Image.fromarray(np.asarray(image).astype(np.uint16) * 200 + 9000)


SAVINGS = {
    "PNG": saved,
    "JPEG": lambda i: saved(i, "JPEG", quality=40),
    "HEIC": lambda i: saved(i.convert("RGB"), "HEIF", enc_params={"preset": "ultrafast"}),
    "WebP": lambda i: saved(i, "WEBP"),
    "one bit": lambda i: saved(i.convert("1")),
    "light on dark": lambda i: saved(ImageOps.invert(i)),
    "black on transparent": lambda i: saved(on_nothing(i, "black")),
    "white on transparent": lambda i: saved(on_nothing(i, "white")),
    "palette": lambda i: saved(ImageOps.colorize(i, "navy", "ivory").quantize(16)),
    "transparent palette": lambda i: saved(on_nothing(i, "black").quantize(16)),
    "CMYK": lambda i: saved(i.convert("CMYK"), "JPEG"),
    "16-bit PNG": lambda i: saved(deep(i)),
    "16-bit TIFF": lambda i: saved(deep(i), "TIFF"),
    "turned JPEG": lambda i: turned(i, "JPEG"),
    "turned PNG": lambda i: turned(i, "PNG"),
    "turned TIFF": lambda i: turned(i, "TIFF"),
    "turned HEIC": lambda i: turned(i.convert("RGB"), "HEIF"),
    "opened and turned": lambda i: Image.open(turned(i, "JPEG")),
    "pencil": lambda i: ImageOps.colorize(i, "#999999", "#dddddd"),
    "photograph": lambda i: saved(photograph(i), "JPEG"),
    "a thumb": lambda i: behind(fine(i), "ellipse", (-40, 380, 90, 470), 110),
    "a phone's shadow": lambda i: behind(fine(i), "rectangle", (170, 270, 380, 600), 130),
    "on a dark desk": on_a_desk,
    "squared paper": squared,
    "small and off-centre": in_a_corner,
    "tight crop": lambda i: i.crop(ImageOps.invert(i).getbbox()),
}


@pytest.mark.parametrize("name", SAVINGS)
def test_a_digit_reads_the_same_however_it_is_saved(name, recognizer):
    digits = [1, 2, 4, 6, 7]
    clean = np.array([read_digit(sketch(digit)) for digit in digits])
    found = np.array([read_digit(SAVINGS[name](sketch(digit))) for digit in digits])
    assert list(recognizer.predict(found)) == digits
    assert np.abs(found - clean).mean(axis=1).max() < 1


@pytest.mark.parametrize("pen", [0.01, 0.03, 0.08])
def test_every_digit_is_read_and_looks_like_the_training_data(pen, recognizer):
    rows = np.array([read_digit(sketch(digit, pen=pen)) for digit in range(10)])
    assert list(recognizer.predict(rows)) == list(range(10))
    assert set(rows.ravel()) <= set(range(17))
    assert rows.mean() / 16 == pytest.approx(0.31, abs=0.04)
    assert rows.reshape(10, 8, 8).any(axis=2).all()  # each fills the height


def test_a_twelve_megapixel_photo_from_a_path(tmp_path, recognizer):
    path = tmp_path / "é 3.jpg"
    photograph(sketch(3, side=500)).resize((4000, 3000)).save(path)
    assert_array_equal(read_digit(path), read_digit(str(path)))
    assert recognizer.predict([read_digit(path)]) == 3


def test_the_callers_picture_and_pillows_limit_are_unchanged():
    picture, limit = Image.open(saved(sketch(5, side=2500), "JPEG")), Image.MAX_IMAGE_PIXELS
    read_digit(picture)
    assert (picture.size, limit) == ((2500, 2500), Image.MAX_IMAGE_PIXELS)


BLANK = Image.new("L", (300, 300), "white")


@pytest.mark.parametrize(
    "page",
    [
        BLANK,
        ImageOps.invert(BLANK),
        Image.new("RGBA", (50, 50)),
        Image.new("L", (1, 1)),
        Image.new("L", (5000, 1)),
        squared(BLANK),
        *[photograph(BLANK, seed) for seed in range(4)],
    ],
)
def test_a_blank_page_is_refused(page):
    with pytest.raises(ValueError, match="blank"):
        read_digit(page)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "HEIF", "GIF", "TIFF", "WEBP", "BMP"])
@pytest.mark.parametrize("share", [0.02, 0.6])
def test_a_truncated_file_is_refused(kind, share):
    whole = saved(photograph(sketch(3)), kind).getvalue()
    with pytest.raises(ValueError, match="damaged"):
        read_digit(io.BytesIO(whole[: int(share * len(whole))]))


def test_missing_foreign_and_oversized_files_are_refused(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent.png"):
        read_digit(tmp_path / "absent.png")
    for content in b"", b"Dear diary":
        with pytest.raises(ValueError, match="not a picture"):
            read_digit(io.BytesIO(content))
    with pytest.raises(ValueError, match="20000×20000 pixels, over the limit"):
        read_digit(io.BytesIO(b"P5 20000 20000 255 "))
    with pytest.raises(TypeError, match="Image.fromarray"):
        read_digit(np.zeros((8, 8)))
