use super::*;

#[test]
fn a_name_that_the_project_defined_is_stale_and_a_librarys_is_not() {
    let sandbox = committed(&[
        (
            "CLAUDE.md",
            "Load with `Store::load_user()`, `useEffect` and `keep_me`. Set `APP_MODE`.\n",
        ),
        (
            "a.py",
            "import useEffect\ndef load_user(): pass\ndef keep_me(): os.environ['APP_MODE']\n",
        ),
        ("docs/notes.md", "load_user\n"),
    ]);
    assert_eq!(subjects(&sandbox, "stale"), NONE);
    sandbox.write("a.py", "def load_users(): pass\ndef keep_me(): pass\n");
    assert_eq!(
        subjects(&sandbox, "stale"),
        ["Store::load_user()", "APP_MODE"]
    );
    sandbox.commit("rename");
    assert_eq!(
        subjects(&sandbox, "stale"),
        ["Store::load_user()", "APP_MODE"]
    );
}

#[test]
fn a_note_on_a_removal_is_not_stale() {
    let sandbox = committed(&[
        ("a.py", "def load_user(): pass\n"),
        ("CLAUDE.md", "Call `load_user`.\n"),
    ]);
    sandbox.write("a.py", "");
    sandbox.write("CLAUDE.md", "`load_user` was removed.\n");
    sandbox.commit("remove");
    assert_eq!(subjects(&sandbox, "stale"), NONE);
}

#[test]
fn invented_jobs_and_test_ids_are_stale() {
    let text = "- Syncing (`SyncAccountsJob`)\n- Mail (`MailJob`)\n- Pools: use `ScheduledJob`\n\n\
        ```sh\npytest t/a.py::test_total\npytest t/a.py::test_name\npytest t/a.py::test_sum\n```\n";
    let sandbox = Sandbox::new(&[
        ("CLAUDE.md", text),
        ("app/jobs/mail_job.rb", "class MailJob; end"),
        ("app/jobs/sync_job.rb", ""),
        ("app/jobs/import_job.rb", ""),
        ("t/a.py", "def test_sum(): pass"),
    ]);
    assert_eq!(
        subjects(&sandbox, "stale"),
        ["SyncAccountsJob", "test_total"]
    );
}

#[test]
fn a_sequence_fact_is_held_against_its_own_folder() {
    let sandbox = Sandbox::new(&[
        (
            "CLAUDE.md",
            "The latest migration is `V2__b.sql`; next is V3.\n",
        ),
        ("db/V1__a.sql", ""),
        ("db/V2__b.sql", ""),
        ("other/V9__x.sql", ""),
    ]);
    assert_eq!(subjects(&sandbox, "stale"), NONE);
    sandbox.write("db/V3__c.sql", "");
    assert_eq!(subjects(&sandbox, "stale-sequence"), ["V2__b.sql", "V3"]);
}

#[test]
fn a_flag_is_held_against_the_script_that_takes_it() {
    let text = "Pass `--verbose-log` to `tools/seed.py`.\n\n```sh\npython tools/seed.py --dry-run --wipe-all\n\
        ./tools/test.sh --no-cover\ngit push --force-with-lease\n```\n";
    let sandbox = Sandbox::new(&[
        ("CLAUDE.md", text),
        ("tools/seed.py", "parser.add_argument('--dry-run')\n"),
        (
            "tools/test.sh",
            "case $1 in\n  --fast) ;;\nesac\npytest \"$@\"\n",
        ),
    ]);
    assert_eq!(subjects(&sandbox, "stale"), ["--verbose-log", "--wipe-all"]);
}

#[test]
fn a_field_that_a_list_describes_goes_stale() {
    let sandbox = committed(&[
        (
            "CLAUDE.md",
            "- `targetId`: where it goes\n\nUse `staleTime` for slow data.\n",
        ),
        ("a.ts", "const a = {\n  targetId: 1,\n  staleTime: 5,\n}\n"),
    ]);
    sandbox.write("a.ts", "");
    assert_eq!(subjects(&sandbox, "stale"), ["targetId"]);
}

#[test]
fn a_package_of_the_workspace_goes_stale_and_the_projects_old_name_does_not() {
    let sandbox = committed(&[
        (
            "CLAUDE.md",
            "This is `old-shop`. Forms come from `@shop/forms`.\n\n```sh\ncargo test -p shop-core\n```\n",
        ),
        ("package.json", "{\n\"name\": \"old-shop\"\n}"),
        ("forms/package.json", "{\n\"name\": \"@shop/forms\"\n}"),
        ("core/Cargo.toml", "[package]\nname = \"shop-core\"\n"),
    ]);
    sandbox.write("package.json", "{}");
    sandbox.git(&["rm", "-rq", "forms", "core"]);
    assert_eq!(subjects(&sandbox, "stale"), ["@shop/forms", "shop-core"]);
}

#[test]
fn a_class_among_real_ones_must_be_real_too() {
    let code = ("a.py", "class CartStore: pass\nclass UserStore: pass\n");
    let sandbox = Sandbox::new(&[
        code,
        (
            "CLAUDE.md",
            "- `CartStore`: carts\n- `UserStore`: users\n- `OrderStore`: orders\n",
        ),
    ]);
    assert_eq!(subjects(&sandbox, "stale"), ["OrderStore"]);
    sandbox.write(
        "CLAUDE.md",
        "- `CartStore`: carts\n- `HashMap`: keys\n- `VecDeque`: queues\n",
    );
    assert_eq!(subjects(&sandbox, "stale"), NONE);
}
