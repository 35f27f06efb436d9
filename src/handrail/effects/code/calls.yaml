# What library calls do. `os.remove|unlink` is two functions of one module, and `?.name` is a method
# of any object. A method's first parameter is its object.
#
#   aliases    other names of a module or a function
#   constants  names that stand for a text
#   effects    each parameter as KEYWORD:ROLE or ROLE, where a role is in library.py or the catalogue
#   commands   the command whose asks and denies hold for a call
#   results    what a call returns: a function in results.py, or else the library name that it is like
both:
  effects:
    ?.execute|executemany|executescript|exec|query|prepare|$executeRawUnsafe|$queryRawUnsafe: text statement
  commands:
    ?.drop_database|drop_collection|dropDatabase|dropCollection|drop_all: dropdb
    ?.flushall|flushdb|flushAll|flushDb: redis-cli flushall
    ?.delete_bucket|delete_object|delete_objects: aws s3api delete-objects
    ?.delete_db_instance|delete_db_cluster|delete_db_snapshot: aws rds delete-db-instance
    ?.terminate_instances|delete_volume|delete_snapshot: aws ec2 terminate-instances
    ?.delete_table: aws dynamodb delete-table
    ?.delete_stack: aws cloudformation delete-stack
  results:
    str.replace|replaceAll: replaced
    str.split shlex.split: split
    str.strip|trim: stripped
    str.toString|encode|decode Path.toString list.copy: same
    list.append|push|add: appended
    list.extend: extended
    list.insert|unshift|splice|remove|pop|shift|sort|reverse: shuffled
    os.environ.copy: environment
python:
  aliases:
    builtins __builtins__: ""
    posixpath: os.path
    posix: os
    os.environb: os.environ
    pathlib.Path|PosixPath|PurePath|PurePosixPath: Path
    requests.api httpx: requests
  constants:
    os.sep os.path.sep: /
    os.curdir: .
    os.pardir: ..
    os.devnull: /dev/null
    os.O_RDONLY: r
    sys.executable: python3
  effects:
    open io.open|FileIO aiofiles.open zipfile.ZipFile: file:open mode:mode
    codecs.open gzip.open|GzipFile bz2.open|BZ2File lzma.open|LZMAFile: filename:open mode:mode
    tarfile.open Path.open ?.open: name:open mode:mode
    os.open: path:open flags:mode
    ?.read_text|read_bytes: read
    fileinput.input|FileInput: files:source inplace:in-place
    dotenv.dotenv_values|load_dotenv: dotenv_path:read
    sqlite3.connect: database:database
    linecache.getline|getlines: filename:read
    numpy.load|fromfile: file:read
    numpy.loadtxt|genfromtxt: fname:read
    runpy.run_path: path_name:read
    pandas.read_csv|read_table|read_json|read_excel|read_parquet|read_pickle: filepath_or_buffer:fetch
    ?.write_text|write_bytes: write
    ?.touch|chmod: write
    ?.rename|replace str.replace: text target:new-name
    os.truncate|chmod|chown|utime|mkfifo shutil.chown: path:write
    numpy.save|savez|savez_compressed: file:write
    numpy.savetxt: fname:write
    logging.FileHandler|basicConfig shelve.open: filename:write
    xml.tree.write: file_or_filename:named-output
    shutil.make_archive: base_name:write format:text root_dir:read-tree
    tempfile.NamedTemporaryFile: text text text text text text dir:write
    tempfile.mkstemp|mkdtemp: text text dir:write
    ?.to_csv|to_json|to_excel|to_parquet|to_pickle|savefig|save|tofile: text path_or_buf:named-output
    shutil.copymode|copystat: src:text dst:write
    os.symlink: src:symbolic-link dst:destination
    os.link: src:hard-link dst:destination
    ?.symlink_to: destination target:symbolic-link
    ?.hardlink_to: destination target:hard-link
    os.mkdir|makedirs ?.mkdir: name:new-directory
    os.remove|unlink|rmdir|removedirs ?.unlink|rmdir: path:delete
    shutil.rmtree: path:delete-tree
    shutil.copy|copy2|copyfile Path.copy|copy_into: src:copy dst:destination
    shutil.copytree: src:copy-tree dst:destination
    shutil.move os.rename|renames|replace Path.rename|replace|move: src:move dst:destination
    shutil.unpack_archive: filename:read extract_dir:unpack
    ?.extractall: text path:unpack
    opened.archive.extract: member:text path:unpack
    opened.archive.write: filename:read
    opened.archive.add: name:read-tree
    configparser.parser.read: filenames:source
    os.chdir contextlib.chdir: path:chdir
    os.system|popen subprocess.getoutput|getstatusoutput: cmd:command
    subprocess.run|call|check_call|check_output|Popen: args:command
    asyncio.create_subprocess_shell pty.spawn pexpect.run|spawn: cmd:command
    asyncio.create_subprocess_exec: words
    os.execv|execve|execvp|execvpe|posix_spawn|posix_spawnp: text command
    os.execl|execlp: text words
    os.spawnv|spawnvp: text text command
    os.spawnl|spawnlp: text text words
    requests.get|post|put|patch|delete|head|options|ws_connect: url:url
    urllib.request.urlopen urllib.opener.open webbrowser.open websockets.connect: url:url
    requests.request|stream: method:method url:url
    urllib.request.urlretrieve: url:url filename:write
    http.client.HTTPConnection|HTTPSConnection smtplib.SMTP|SMTP_SSL ftplib.FTP: host:url port:port
    socket.create_connection|connect|connect_ex: address:address
    os.getenv|getenvb os.environ.get|pop|setdefault: key:variable
    eval exec: code
  results:
    zipfile.ZipFile tarfile.open|TarFile: opened.archive
    __import__ importlib.import_module: module
    getattr: attribute
    str os.fspath: text
    list tuple set sorted reversed iter: iterated
    dict compile os.path.normpath: same
    os.path.expandvars: substituted
    urllib.request.Request shlex.quote: same
    os.path.join: joined
    os.path.abspath|realpath: absolute
    os.path.expanduser: expanded
    os.path.dirname: parent
    os.path.basename Path.name: basename
    os.getcwd: cwd
    Path Path.joinpath: path
    Path.resolve|absolute: absolute
    Path.expanduser: expanded
    Path.parent: parent
    Path.parents: parents
    next min max random.choice: chosen
    Path.as_posix: text
    Path.relative_to: relative
    Path.with_name: renamed
    Path.with_suffix: resuffixed
    Path.stem: stem
    Path.cwd: cwd
    Path.home: home
    glob.glob|iglob Path.glob: matching
    Path.rglob: matching_below
    Path.iterdir: children
    os.listdir: names
    tempfile.gettempdir: temporary_folder
    tempfile.mkdtemp|mktemp|TemporaryDirectory: temporary
    tempfile.NamedTemporaryFile: temporary_file
    str.format: formatted
    str.join: separated
    dict.items: pairs
    dict.keys: same
    dict.values: values
    dict.get: attribute
    dict.update|setdefault: shuffled
    enumerate: numbered
    zip: zipped
    range: counted
    requests.Session|session|Client|AsyncClient aiohttp.ClientSession urllib3.PoolManager: requests
    socket.socket: socket
    configparser.ConfigParser|RawConfigParser: configparser.parser
    xml.etree.ElementTree.parse|ElementTree lxml.etree.parse|ElementTree: xml.tree
    urllib.request.build_opener: urllib.opener
javascript:
  aliases:
    globalThis global: ""
    fs.promises|default fs/promises fs-extra graceful-fs: fs
    path.posix|default path/posix: path
    child_process.default: child_process
    process.env Bun.env Deno.env import.meta.env: os.environ
    https: http
    bun zx: Bun
    axios.default got ky superagent: axios
    node-fetch undici.fetch: fetch
    import process.getBuiltinModule process.mainModule.require: require
    import.meta.dirname|dir: __dirname
  constants:
    path.sep: /
    process.execPath: node
  effects:
    fs.open Deno.open: open mode
    fs.readFile|createReadStream|readJson ?.text|json Deno.readFile|readTextFile: read
    process.loadEnvFile: dotenv
    fs.writeFile|appendFile|createWriteStream|truncate|chmod|chown|utimes: write
    fs.outputFile|writeJson|outputJson Bun.write Deno.writeFile|writeTextFile|create|truncate: write
    ?.writeFile|appendFile: text write
    fs.symlink Deno.symlink: symbolic-link destination
    fs.link Deno.link: hard-link destination
    fs.mkdir|ensureDir|mkdirp Deno.mkdir: new-directory
    fs.unlink Path.delete|unlink: delete
    fs.rm|rmdir|remove|emptyDir Deno.remove rimraf rimraf.sync|rimraf: delete-tree
    fs.copyFile Deno.copyFile: copy destination
    fs.cp|copy: copy-tree destination
    fs.rename|move Deno.rename: move destination
    process.chdir Deno.chdir: chdir
    child_process.exec Bun.spawn|$ $ shelljs.exec execa.execaCommand: command
    child_process.spawn|execFile execa execa.execa Deno.Command: command args:arguments
    fetch axios axios.get|post|put|patch|delete|head|request http.get|request WebSocket: url:url
    net.connect|createConnection tls.connect: port:port host:url
    os.environ.get: variable
    eval Function vm.runInThisContext|runInNewContext: code
  results:
    require: module
    module.createRequire: require
    String: text
    path.normalize util.promisify Array.from Object.freeze URL Request Set: same
    Object.keys: iterated
    path.join: appended_path
    path.resolve: absolute
    path.dirname: parent
    path.basename: basename
    process.cwd Deno.cwd: cwd
    os.homedir: home
    os.tmpdir: temporary_folder
    fs.mkdtemp: temporary
    fs.readdir: names
    fs.glob glob.sync|glob: matching
    Bun.file: path
    list.join: separated_items
    list.slice: sliced
    list.filter: same
    Object.entries: pairs
    Object.values: values
