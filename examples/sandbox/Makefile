.PHONY: test

test:
	mkdir -p build
	python3 -B -m unittest discover --start-directory tests --top-level-directory . 2>build/test.log \
		|| { cat build/test.log; exit 1; }
	tail -n 1 build/test.log
