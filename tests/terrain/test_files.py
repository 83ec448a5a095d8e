"""Every format gives the heights that were written into it, or says what is wrong."""

import gzip
import struct
import zipfile
from binascii import crc_hqx
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, TiffImagePlugin

from airpath.core.errors import InputError
from airpath.core.geo import Home
from airpath.terrain import Box, Ground, grid, read, read_terrain
from airpath.terrain.dat import write_database
from airpath.terrain.stored import stored_bytes
from terrain.hills import DEGREE_M, write_hgt

BOX = Box(44.48, -71.52, 44.52, -71.48)
LATS, LONS = np.array([44.4901, 44.5, 44.5113]), np.array([-71.5077, -71.5, -71.4912])


def slope_m(lat_deg, lon_deg):
    """Whole metres at every point of a 3 or 30 arc-second grid, and unlike itself if flipped."""
    return 100 + 3600 * (lat_deg - 44) + 1200 * (lon_deg + 72)


def heights_m(*paths, box=BOX, lats=LATS, lons=LONS):
    return read_terrain(paths, box).elevation_m(lats, lons)


def write_tiff(path, values, corner, step, keys=((1024, 2), (2048, 4326)), tags=(), **options):
    directory = TiffImagePlugin.ImageFileDirectory_v2()
    listed = [1, 1, 0, len(keys), *(word for key, value in keys for word in (key, 0, 1, value))]
    placing = {33550: (step, step, 0.0), 33922: (0.0, 0.0, 0.0, *corner, 0.0), 34735: tuple(listed)}
    for tag, value in (placing | dict(tags)).items():
        directory.tagtype[tag] = {str: 2, int: 3, float: 12}[type(value[0])]
        directory[tag] = value
    Image.fromarray(values).save(path, tiffinfo=directory, **options)
    return path


def tiff_in_degrees(path, west=-71.55, inset=0.5, scale=1.0, kind="f4", **options):
    at = (np.arange(120) + inset) / 1200
    values = slope_m(44.55 - at[:, None], west + at) / scale
    return write_tiff(path, values.astype(kind), (west, 44.55), 1 / 1200, **options)


@pytest.fixture
def hgt(tmp_path):
    return write_hgt(tmp_path / "N44W072.hgt", slope_m, side=121)


def test_an_hgt_is_read_however_it_is_packed(hgt, tmp_path):
    (tmp_path / "n44w072.HGT.gz").write_bytes(gzip.compress(hgt.read_bytes()))
    with zipfile.ZipFile(tmp_path / "tiles.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(hgt, "L19/N44W072.SRTMGL1.hgt")
        archive.writestr("__MACOSX/L19/._N44W072.hgt", "not heights")
        archive.writestr("L19/N45W072.hgt", "elsewhere, so never read")
    for path in (*tmp_path.iterdir(), tmp_path):
        assert heights_m(path) == pytest.approx(slope_m(LATS, LONS), abs=0.01), path


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"kind": "i4", "compression": "tiff_lzw"},
        {"kind": "u2", "compression": "tiff_adobe_deflate"},
        {"keys": [(1024, 32767), (2048, 4326)]},
        {"inset": 0, "keys": [(1024, 2), (1025, 2), (2048, 4326)]},
        {"scale": 0.3048, "keys": [(1024, 2), (2048, 4269), (4099, 9002)]},
        {"scale": 0.3048, "keys": [(1024, 2), (2048, 4269), (4096, 8228)]},
        {"keys": [(1024, 2), (2048, 4269), (4096, 5703)]},
        {"scale": 0.3048, "tags": {42112: '<Item name="UNITTYPE" role="unittype">ft</Item>'}},
        {"tags": {42112: '<Item name="UNITTYPE" role="unittype">metre</Item>'}},
        {"scale": 0.1, "tags": {42112: '<Item name="SCALE" sample="0" role="scale">0.1</Item>'}},
    ],
)
def test_a_geotiff_in_degrees(tmp_path, options):
    found_m = heights_m(tiff_in_degrees(tmp_path / "dem.tif", **options))
    assert found_m == pytest.approx(slope_m(LATS, LONS), abs=1 if "kind" in options else 0.01)


def test_a_geotiff_of_64_bit_floats(tmp_path):
    """Pillow writes none, so a file of twice the width has its header changed."""
    at = (np.arange(120) + 0.5) / 1200
    halves = slope_m(44.55 - at[:, None], at - 71.55).astype("<f8").view("<i4")
    content = write_tiff(tmp_path / "a.tif", halves, (-71.55, 44.55), 1 / 1200).read_bytes()
    for tag, kind, old, new in ((256, 4, 240, 120), (258, 3, 32, 64), (339, 3, 2, 3)):
        content = content.replace(*(struct.pack("<HHII", tag, kind, 1, n) for n in (old, new)), 1)
    (tmp_path / "a.tif").write_bytes(content)
    assert heights_m(tmp_path / "a.tif") == pytest.approx(slope_m(LATS, LONS), abs=0.01)


def test_a_block_left_out_of_a_geotiff_is_not_taken_for_heights(tmp_path):
    path = tiff_in_degrees(tmp_path / "dem.tif")
    whole, left_out = (struct.pack("<HHII", 279, 4, 1, size) for size in (120 * 120 * 4, 0))
    path.write_bytes(path.read_bytes().replace(whole, left_out, 1))
    with pytest.raises(InputError, match=r"sparse.*gdalwarp"):
        heights_m(path)


def test_a_geotiff_in_utm(tmp_path):
    # On zone 19's central meridian, 45 degrees north is 4,982,950.4 m from the equator.
    at_m = (np.arange(100) + 0.5) * 10 - 500
    values = (300 - 0.2 * at_m[:, None] + 0.1 * at_m).astype("f4")
    path = write_tiff(
        tmp_path / "dem.tif", values, (499_500.0, 4_983_450.4), 10.0, [(1024, 1), (3072, 32619)]
    )
    # A thousandth of a degree there is 111.13 m north and 78.85 m east.
    lats, lons = np.array([45, 45.001, 45]), np.array([-69, -69, -68.999])
    found_m = heights_m(path, box=Box(44.9, -69.1, 45.1, -68.9), lats=lats, lons=lons)
    assert found_m == pytest.approx([300, 322.22, 307.88], abs=0.03)


def test_a_dat_block_is_read_as_ardupilot_lays_it_out(tmp_path):
    """Block (2, 3) of a file at 100 m, with its first 4 by 4 patch missing."""
    heights = [1000 + 10 * north + east for north in range(28) for east in range(32)]

    def block(crc):
        fields = (2**56 - 2, 0, 0, crc, 1, 100, *heights, 2, 3, -72, 44)
        return struct.pack("<QiiHHH896hHHhb", *fields)

    path = tmp_path / "N44W072.DAT"
    path.write_bytes(bytes(4096) + block(crc_hqx(block(0), 0)).ljust(2048, b"\0"))
    corner = Home(44, -72, 0)
    spots = [corner.to_lat_lon(4800 + 100 * n, 8400 + 100 * e) for n, e in [(10.5, 20), (1, 1)]]
    lats, lons = np.array(spots).T
    found_m = heights_m(path, box=Box(44.03, -71.91, 44.08, -71.84), lats=lats, lons=lons)
    assert found_m == pytest.approx([1125, np.nan], abs=0.01, nan_ok=True)


def test_the_firmwares_files_hold_the_terrain_and_never_sea_level(hgt, tmp_path):
    terrain = read_terrain([hgt], Box(44.48, -71.52, 44.52, -71.48))
    terrain.heights_m[0, 0] = np.nan
    write_database(terrain, tmp_path / "card", 30)
    again = read_terrain([tmp_path / "card"], BOX.widened(500))
    # The format holds whole metres.
    assert again.elevation_m(LATS, LONS) == pytest.approx(slope_m(LATS, LONS), abs=0.6)
    assert again.heights_m.min() >= np.nanmin(terrain.heights_m) - 1


def test_files_join_without_a_seam_and_the_finer_wins(hgt, tmp_path):
    west = tiff_in_degrees(tmp_path / "west.tif", west=-71.6)
    east = tiff_in_degrees(tmp_path / "east.tif", west=-71.5)
    assert heights_m(west, east) == pytest.approx(slope_m(LATS, LONS), abs=0.01)
    write_hgt(hgt, lambda *_: np.array(7.0), side=121)
    assert heights_m(hgt, west)[[0, 2]] == pytest.approx([slope_m(LATS[0], LONS[0]), 7], abs=0.01)


def test_tiles_join_across_the_date_line(tmp_path):
    for name, west in (("S17E179", 179), ("S17W180", 180)):
        write_hgt(tmp_path / f"{name}.hgt", lambda _, lon: 1200 * (lon - 179), 121, (-17, west))
    terrain = read_terrain([tmp_path], Box(-16.6, 179.9, -16.4, 180.1))
    ground = Ground.under(Home(-16.5, -179.99, 0), terrain)
    west_m = 0.05 * DEGREE_M * np.cos(np.radians(16.5))
    assert (ground.home.alt_m, ground.height_m(-1j * west_m)) == pytest.approx(
        (1212, -60), abs=0.02
    )


def test_a_hole_stays_a_hole(hgt, tmp_path):
    write_hgt(hgt, lambda lat, lon: np.where(lat > 44.505, -32768, slope_m(lat, lon)), side=121)
    flat = np.full((120, 120), 50, "f4")
    flat[:54] = 0
    tiff = write_tiff(tmp_path / "a.tif", flat, (-71.55, 44.55), 1 / 1200, tags={42113: "0"})
    for path in (hgt, tiff):
        assert np.isnan(heights_m(path)).tolist() == [False, False, True]


def test_a_stored_terrain_comes_back_bit_for_bit(hgt, tmp_path):
    (path := tmp_path / "terrain.npz").write_bytes(stored_bytes(read_terrain([hgt], BOX)))
    assert stored_bytes(read_terrain([path], BOX.widened(-500))) == path.read_bytes()


def test_sizes_are_limited(hgt, monkeypatch):
    monkeypatch.setattr(grid, "MAX_POINTS", 1000)
    thinned = read_terrain([hgt], Box(44, -72, 45, -71))
    assert thinned.heights_m.size < 1100 and thinned.spacing_m > thinned.source_spacing_m
    monkeypatch.setattr(read, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="larger than the limit"):
        read_terrain([hgt], BOX)


def test_a_wrong_file_is_named_with_the_cause(hgt, tmp_path):
    files = {
        "hills.hgt": (hgt.read_bytes(), "south-west corner"),
        "N44W072_cut.hgt": (hgt.read_bytes()[:-10], "cut short"),
        "N44W072.DAT": (bytes(5000), "no block"),
        "a.zip": (b"<html>", "cannot be unpacked"),
        "a.tif": (b"<html>", "damaged TIFF"),
        "a.npz": (b"<html>", "cannot be unpacked"),
        "a.asc": (b"ncols 4", "not a terrain file"),
    }
    for name, (content, _) in files.items():
        (tmp_path / name).write_bytes(content)
    Image.new("RGB", (4, 4)).save(tmp_path / "ortho.tif")
    Image.new("F", (4, 4)).save(tmp_path / "bare.tif")
    tiff_in_degrees(tmp_path / "british.tif", keys=[(1024, 1), (3072, 27700)])
    causes = {"ortho.tif": "a picture", "bare.tif": "where on", "british.tif": "27700.*gdalwarp"}
    for name, cause in (causes | {name: cause for name, (_, cause) in files.items()}).items():
        with pytest.raises(InputError, match=f"{name}: .*{cause}"):
            read_terrain([tmp_path / name], BOX)


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    hgt = write_hgt(folder / "N44W072.hgt", slope_m, side=121)
    with zipfile.ZipFile(folder / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(hgt, hgt.name)
    write_database(read_terrain([hgt], BOX), folder, 1000)
    (folder / "a.npz").write_bytes(stored_bytes(read_terrain([hgt], BOX)))
    tiff_in_degrees(folder / "a.tif")
    return {path: path.read_bytes() for path in sorted(folder.iterdir())}


@settings(max_examples=60)
@given(st.integers(0, 4), st.integers(-300, 300), st.binary(max_size=8), st.booleans())
def test_a_damaged_file_is_read_or_refused(samples, which, at, junk, cut):
    path, content = list(samples.items())[which]
    path.write_bytes(content[:at] + junk + (b"" if cut else content[at:][len(junk) :]))
    read._read.cache_clear()
    with suppress(InputError):
        found = read_terrain([path], BOX)
        assert not found or min(found.heights_m.shape) > 1


def test_public_tiles_have_their_summits_in_place(public_data):
    """Mount Washington is 1917 m high, and the radar rounds a summit off."""
    hgt, tiff = (public_data / "terrain" / name for name in ("N44W072.hgt", "N43E006.tiff"))
    summit = heights_m(
        hgt, box=Box(44.2, -71.4, 44.3, -71.2), lats=np.array(44.2706), lons=-71.3033
    )
    assert summit == pytest.approx(1917, abs=25)
    whole_m = read_terrain([tiff], Box(43, 6, 44, 7)).heights_m
    assert (np.nanmin(whole_m), np.nanmax(whole_m)) == (-12, 1923)
