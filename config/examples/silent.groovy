// The example just built must have run its tests, and printed nothing but Maven's own progress and what each crash test covered.
def log = new File(clones).listFiles().collect { new File(it, 'build.log') }.max { it.lastModified() }
def lines = log.readLines().collect { it.replaceAll(/\e\[0m/, '') }
def noise = lines.findAll { it && !it.startsWith('[INFO]') && !it.startsWith('Crash test ') && !it.startsWith('Running post-build script') }

assert lines.any { it =~ /Tests run: [1-9]/ } : "$log ran no test"
assert !noise : "$log has a warning"
