"""A survey's photos: where each fell on the ground, and what they cover between them."""

from airpath.survey.camera import CameraSpec, Photo

__all__ = ["CameraSpec", "Photo"]
