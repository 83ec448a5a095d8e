import numpy as np
import pytest

from airpath.run.truth import COLUMNS, read_truth, truth_blocks


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", "."), (";", ","), ("\t", ",")])
def test_truth_reads_the_same_after_a_spreadsheet_saved_it(tmp_path, separator, mark):
    values = np.arange(3 * (len(COLUMNS) - 1)).reshape(3, -1) / 8
    values[1, 2] = np.nan
    names = [name for name in COLUMNS if name != "phase"]
    rows = [[*names, "phase"], *([*map(str, row), "hover"] for row in values)]
    path = tmp_path / "truth.csv"
    path.write_text("\r\n".join(map(separator.join, rows)).replace(".", mark), "utf-8-sig")
    truth = read_truth(path)
    assert truth.pop("phase").tolist() == ["hover"] * 3
    np.testing.assert_array_equal(np.column_stack(list(truth.values())), values)
    heights = [block["height_m"] for block in truth_blocks(path, ["height_m"], rows=2)]
    assert np.concatenate(heights).tolist() == values[:, 3].tolist()
