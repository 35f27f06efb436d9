package handrail.paths_test

import data.testdata.fixtures

test_a_sibling_with_the_same_prefix_is_outside if fixtures.line(fixtures.path("write", "/home/dev/project2/a"), {}) == 5

test_the_workspace_is_narrower_than_the_home_it_lies_in if {
	fixtures.line(fixtures.path("read", "a"), {}) == 11
	fixtures.line(fixtures.path("read", "/home/dev/a"), {}) == 10
}

test_a_workspace_that_is_home_ties if fixtures.line(fixtures.path("read", "a"), {"workspace": "/home/dev"}) == 10

test_case_is_ignored_only_where_the_file_system_does if {
	effect := fixtures.path("write", "/home/dev/Project/DB/1.sql")
	fixtures.line(effect, {"ignore_case": true}) == 7
	fixtures.line(effect, {}) == 5
}

test_a_newline_hides_nothing if fixtures.line(fixtures.path("write", "app/a\nb.lock"), {}) == 4

test_the_root_can_be_the_workspace if fixtures.line(fixtures.path("write", "/db/1.sql"), {"workspace": "/"}) == 7
