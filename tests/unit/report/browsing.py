"""Reading the fleet's page as its user does."""

import csv
import io


def names(tab):
    return [label.split(":")[0] for label in tab.locator(".tile").evaluate_all("all => all.map(one => one.ariaLabel)")]


def saved(tab, button):
    with tab.expect_download() as download:
        tab.get_by_role("button", name=button, exact=True).click()
    return download.value.path()


def csv_of(tab, table):
    text = saved(tab, f"Save {table} as CSV").read_bytes().decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text, newline="")))
