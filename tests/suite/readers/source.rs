//! Code is told from comments and strings, in each language.

use precept::source::mask;
use proptest::prelude::*;

use crate::support::seeded;

/// Each `yes` is code, and each `no` is in a comment or a string.
#[rustfmt::skip]
const SAMPLES: &[(&str, &str)] = &[
    ("a.ts", "yes('no', `no ${yes} no`, /no'/) // no\nyes / yes /* no */"),
    ("a.tsx", "<Yes yes=\"no\" /* no */>no's {yes} no</Yes>; yes"),
    ("a.py", "yes(f'no {yes:#x}', rb\"no\", \"\"\"no\nno\"\"\") # no's\nyes"),
    ("a.rs", "yes::<'yes>('\"', r#\"no\"no\"#) /* no /* no */ no */ yes"),
    ("a.go", "yes(`no\\`, '\"') // no\nyes"),
    ("A.java", "yes(\"\"\"\nno \"no\"\n\"\"\", '\"'); yes"),
    ("a.kt", "yes(\"no ${yes(\"no\")}\") // no"),
    ("a.rb", "yes <<~A, %w(no (no)), \"no #{yes}\" # no\n  no\nA\nyes\n=begin\nno\n=end\n__END__\nno"),
    ("a.dart", "yes(r'no\\', 'no ${yes}')"),
    ("A.cs", "#region no's\n#pragma yes\nyes(@\"no \"\"no\"\"\\\", $\"no {yes}\", $@\"no\n{yes}\")"),
    ("a.php", "no's <?php #[Yes]\nyes('no'); # no\n?> no"),
    ("a.swift", "yes(\"no \\(yes)\", #\"no \"no\"#) // no"),
    ("a.cpp", "#include <yes>\nyes(1'000, yes, R\"(no \"\nno)\", '\"'); // no"),
    ("a.zig", "yes(\n\\\\ no \"\n, yes)"),
    ("a.css", "yes { yes: url(//yes/a) \"no\" } /* no */"),
    ("a.scss", "yes: url(a://yes); // no"),
    ("a.sh", "yes $# ${#yes} \\' \"no $(yes 'no')\" 'no\\' # no\nyes << 'A'\nno's\nA\nyes"),
    ("bin/run", "#!/usr/bin/env bash\nyes # no"),
    ("bin/run", "#!/usr/bin/python3.12\nyes('no')"),
    ("a.ps1", "<# no\nno #> yes 'no''no' \"no\\\" yes # no"),
    ("a.sql", "yes 'no''no\\' \"yes\" -- no's\nyes /* no */"),
    ("a.lua", "yes [[no\nno]] --[[ no\nno ]] yes[yes] -- no"),
    ("a.ex", "@yes \"\"\"\nno\n\"\"\"\nyes(\"no #{yes}\") # no"),
    ("a.hs", "yes' yes '\"' {- no {- no -} no -} yes -- no"),
    ("a.ml", "yes 'yes (* no *) \"no\""),
    ("a.clj", "(yes 'yes \\\" \"no\nno\") ; no"),
    ("a.tf", "yes = \"no ${yes}\" # no\nyes = <<-A\n no\n A\nyes"),
    ("a.yml", "yes: \"yes\" # no\nyes: yes#yes"),
    ("a.vue", "<yes :a=\"yes\">yes's</yes><!-- no <script> --><script>yes('no <!--') // no\n</script><style>/* no */ yes</style>"),
    ("a.astro", "---\nyes('no')\n---\n{/* no */}<yes/>"),
    ("a.unknown", "yes 'yes' # yes"),
];

#[test]
fn only_code_is_left() {
    for (path, text) in SAMPLES {
        let count = |text: &str| text.to_lowercase().matches("yes").count();
        let code = mask::code(path, text);
        assert!(
            count(&code) == count(text) && !code.contains("no"),
            "{path}: {code}"
        );
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn masking_keeps_every_place_and_line(
        sample in 0..SAMPLES.len(),
        text in r#"(["'`/\\#{}()<>*\n é$@%a-]|<<A|<script>|</script|\$\{|<\?|\?>|---|\[\[){0,40}"#,
    ) {
        let breaks = |text: &str| text.match_indices('\n').map(|(at, _)| at).collect::<Vec<_>>();
        let code = mask::code(SAMPLES[sample].0, &text);
        prop_assert_eq!((code.len(), breaks(&code)), (text.len(), breaks(&text)));
    }
}
