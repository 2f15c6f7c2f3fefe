"""What counts as a use in the languages that have more than calls, and what their grammars need help to read."""

from pathlib import Path

import pytest

from codemap.structure.unused import unused
from tests.codemap.sample import mapped, where
from tests.codemap.test_other_languages import read_shop

SHOPS = Path(__file__).parent / "shops"


def callers(code_map, name):
    return where(code_map.callers(code_map.find(name)[0]))


def test_terraform_follows_data_sources_and_the_outputs_of_a_module(tmp_path):
    files = {
        "network/main.tf": 'output "id" { value = 1 }\n',
        "main.tf": """\
module "core-net" { source = "./network" }
data "aws_ami" "base" {}
resource "aws_ami" "base" {}
locals {
  one   = module.core-net.id
  first = module.core-net["a"].id
  all   = module.core-net[*].id
  image = data.aws_ami.base.id
  built = aws_ami.base.id
}
moved { to = aws_ami.base }
""",
    }
    with mapped(tmp_path, files) as code_map:
        assert callers(code_map, "output.id") == dict.fromkeys(["main.tf:5", "main.tf:6", "main.tf:7"], "certain")
        assert callers(code_map, "main.tf::data.aws_ami.base") == {"main.tf:8": "certain"}
        assert callers(code_map, "main.tf::aws_ami.base") == {"main.tf:9": "certain"}


def test_a_table_is_found_in_each_dialect_and_after_a_statement_that_does_not_parse(tmp_path):
    files = {
        "schema.sql": """\
CREATE AGGREGATE joined(text) (SFUNC = concat, STYPE = text;
CREATE TABLE cart (id int);
CREATE TABLE item (cart_id int, CONSTRAINT owner FOREIGN KEY (cart_id) REFERENCES cart (id));
""",
        "mysql.sql": """\
DELIMITER //
CREATE PROCEDURE empty_carts(IN days INT)
BEGIN
  IF days > 0 THEN
    DELETE FROM `cart`;
  END IF;
END //
""",
        "server.sql": """\
CREATE PROCEDURE [dbo].[CountCarts] @days int AS
BEGIN
  SELECT count(*) FROM [dbo].[Cart]
END
GO
""",
    }
    with mapped(tmp_path, files) as code_map:
        users = {site.symbol.qualified: site.confidence for site in code_map.callers(code_map.find("cart")[0])}
        assert users == {"item": "certain", "empty_carts": "certain", "dbo.CountCarts": "likely"}


def test_a_verilog_module_is_used_where_it_is_instantiated(tmp_path):
    with mapped(tmp_path, read_shop(SHOPS / "verilog.txt").files) as code_map:
        assert callers(code_map, "checkout") == {"tb/checkout_tb.sv:4": "certain"}


def test_a_function_that_is_called_in_another_letter_case_is_not_dead(tmp_path):
    script = "function PayCart { 1 }\nfunction EmptyCart { 2 }\nfunction ShowCart { 3 }\nPAYCART\n"
    with mapped(tmp_path, {"cart.ps1": script, "README.md": "Run ShowCart."}) as code_map:
        assert [found.symbol.qualified for found in unused(code_map)] == ["EmptyCart"]


@pytest.mark.parametrize("language", ["luau", "powershell", "shell", "sql"])
def test_code_that_is_respelled_for_its_grammar_may_come_from_windows(tmp_path, language):
    shop = read_shop(SHOPS / f"{language}.txt")
    with mapped(
        tmp_path, {path: "\ufeff" + text.replace("\n", "\r\n") for path, text in shop.files.items()}
    ) as code_map:
        assert callers(code_map, shop.called) == shop.marked("certain", "likely", "possible")
        assert not any(file.facts.fault for file in code_map.index.everything())


def test_a_function_in_a_lua_module_is_not_its_namesake_in_a_dependency(tmp_path):
    files = {
        "money.lua": "local M = {}\nfunction M.rounded(sum) end\nfunction string.padded(text) end\nreturn M\n",
        "main.lua": 'local decimal = require("decimal")\ndecimal.rounded(1)\nstring.padded("a")\n',
    }
    with mapped(tmp_path, files) as code_map:
        assert callers(code_map, "M.rounded") == {}
        assert callers(code_map, "string.padded").keys() == {"main.lua:3"}
