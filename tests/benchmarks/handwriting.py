"""Read MNIST digits from picture files. MNIST names an .npz with `images` and `labels`.

Only the later half of each digit's pictures is read: the reader's settings were chosen on the rest.
"""

import os

import numpy as np
from PIL import Image
from sklearn.datasets import load_digits

from measure import row, table
from softmax_course import digit_recognizer, read_digit, wilson_interval
from test_images import SAVINGS, saved

KINDS = ["JPEG", "transparent palette", "pencil", "photograph", "small and off-centre"]


def main():
    if "MNIST" not in os.environ:
        print("\nHandwriting: not run, since MNIST names no file")
        return
    data = np.load(os.environ["MNIST"])
    halves = [np.array_split(np.flatnonzero(data["labels"] == digit), 2) for digit in range(10)]
    rows = np.concatenate([later for _, later in halves])
    images, labels = data["images"][rows], data["labels"][rows]
    recognizer = digit_recognizer().fit(*load_digits(return_X_y=True))

    def answer(picture):
        try:
            return recognizer.predict([read_digit(picture)])[0]
        except ValueError:
            return -1

    def report(name, pictures):
        right = np.sum([answer(picture) for picture in pictures] == labels)
        low, high = wilson_interval(right, len(labels))
        row(name, f"{right / len(labels):.1%}", f"{low:.0%} to {high:.0%}")

    table(f"{len(labels)} MNIST digits", "saved as", "right", "95% interval")
    report("28×28 PNG, light on dark", (saved(Image.fromarray(image)) for image in images))
    pages = [Image.fromarray(255 - image).resize((224, 224)) for image in images]
    for kind in KINDS:
        report(f"enlarged: {kind}", map(SAVINGS[kind], pages))
