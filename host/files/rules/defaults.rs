//! The names that are hidden or protected unless a policy says otherwise: a reason, and its patterns.

pub(crate) type Groups = &'static [(&'static str, &'static str)];

pub(crate) const HIDDEN: Groups = &[
    ("environment file", ".env .env.* .env-* .env_* .env~ *.env .envrc .envrc.* .flaskenv .dev.vars"),
    (
        "secrets",
        "secrets.txt secrets.json secrets.yaml secrets.yml secrets.toml .secrets credentials.json credentials.toml \
         .credentials.json client_secret.json client_secret_*.json service-account.json service_account.json \
         application_default_credentials.json token.json *.tfstate *.tfstate.backup *.kdbx",
    ),
    (
        "private key",
        "id_rsa id_dsa id_ecdsa id_ecdsa_sk id_ed25519 id_ed25519_sk ssh_host_*_key *.pem *.key *.p8 *.p12 *.pfx \
         *.ppk *.jks *.keystore",
    ),
    ("version control, whose settings and history hold secrets", ".git .hg .svn .jj"),
    (
        "credential store",
        ".ssh .gnupg .aws .azure .kube kubeconfig .docker/config.json .dockercfg .config/gcloud .config/gh \
         .config/rclone .password-store .local/share/keyrings Library/Keychains .netrc _netrc .npmrc .yarnrc.yml \
         .pypirc .git-credentials .pgpass .my.cnf .htpasswd .s3cfg .boto .vault-token .terraformrc \
         credentials.tfrc.json .cargo/credentials .gem/credentials .m2/settings.xml .codex/auth.json .claude.json \
         huggingface/token",
    ),
    (
        "backup of a secret",
        "secrets.*~ secrets.*.bak secrets.*.old secrets.*.orig credentials.json~ credentials.json.bak \
         credentials.json.old id_*sa~ id_*sa.bak \
         id_*sa.old id_ed25519~ id_ed25519.bak id_ed25519.old *.pem~ *.pem.bak *.pem.old *.key~ *.key.bak *.key.old \
         .netrc~ .netrc.bak .netrc.old .npmrc~ .npmrc.bak .npmrc.old .pypirc~ .pypirc.bak .pypirc.old",
    ),
    ("command history", ".bash_history .zsh_history .python_history .psql_history .mysql_history"),
];

/// Names that look like environment files, but by convention hold no values.
pub(super) const TEMPLATES: &str = ".env*.example .env*.sample .env*.template .env*.dist .env?example .env?sample \
     .env?template example.env sample.env template.env";

pub(crate) const PROTECTED: Groups = &[
    ("version control settings", ".git *.git .hg .svn .jj .gitmodules .gitattributes .gitconfig .config/git .hgrc"),
    (
        "commit hooks",
        ".githooks .husky .huskyrc .huskyrc.* .pre-commit-config.yaml .pre-commit-config.yml .pre-commit-hooks.yaml \
         lefthook.* .lefthook .lefthook.* lefthook-local.* .lefthook-local.* .overcommit.yml .lintstagedrc \
         .lintstagedrc.* lint-staged.config.* .simple-git-hooks.*",
    ),
    (
        "CI configuration",
        ".github .gitlab .gitlab-ci.yml .gitlab-ci.yaml .gitea .forgejo .circleci .buildkite .ci .travis.yml \
         .drone.yml .woodpecker .woodpecker.yml .woodpecker.yaml .cirrus.yml .teamcity Jenkinsfile \
         azure-pipelines.yml azure-pipelines.yaml bitbucket-pipelines.yml appveyor.yml .appveyor.yml cloudbuild.yaml \
         cloudbuild.yml buildspec.yml .readthedocs.yaml .readthedocs.yml netlify.toml vercel.json",
    ),
    (
        "editor tasks and settings",
        ".vscode *.code-workspace .idea .run .zed .fleet .helix *.sublime-project .vimrc .vim .exrc .nvim.lua \
         .config/nvim .emacs .emacs.d .dir-locals.el",
    ),
    (
        "container definition",
        ".devcontainer .devcontainer.json devcontainer.json .gitpod.yml Dockerfile Dockerfile.* *.dockerfile \
         Containerfile docker-compose.yml docker-compose.yaml docker-compose.*.yml docker-compose.*.yaml compose.yml \
         compose.yaml compose.*.yml compose.*.yaml Vagrantfile Procfile",
    ),
    (
        "build script",
        "Makefile GNUmakefile Makefile.am Makefile.in Makefile.toml *.mk justfile .justfile Taskfile.yml \
         Taskfile.yaml Rakefile CMakeLists.txt *.cmake meson.build configure.ac SConstruct BUILD.bazel MODULE.bazel \
         WORKSPACE.bazel *.bzl .bazelrc build.rs build.zig build.sbt build.xml *.gradle *.gradle.kts gradlew \
         gradlew.bat gradle-wrapper.properties mvnw mvnw.cmd .mvn setup.py noxfile.py tox.ini binding.gyp gulpfile.js \
         Gruntfile.js *.config.js *.config.cjs *.config.mjs *.config.ts .eslintrc.js .eslintrc.cjs flake.nix \
         shell.nix default.nix",
    ),
    (
        "package manifest",
        "package.json package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml pnpm-workspace.yaml \
         .pnpmfile.cjs .npmrc .yarnrc .yarnrc.yml .yarn node_modules deno.json deno.jsonc bunfig.toml pyproject.toml \
         setup.cfg requirements.txt requirements-*.txt requirements_*.txt Pipfile Pipfile.lock poetry.lock uv.lock \
         uv.toml pip.conf pip.ini environment.yml environment.yaml .condarc Cargo.toml Cargo.lock .cargo \
         rust-toolchain rust-toolchain.toml go.mod go.sum go.work Gemfile Gemfile.lock *.gemspec composer.json \
         composer.lock pom.xml *.csproj Directory.Build.props Directory.Build.targets nuget.config Package.swift \
         Podfile mix.exs mise.toml .mise.toml",
    ),
    (
        "start-up file",
        ".profile .bashrc .bash_profile .bash_login .bash_logout .bash_aliases .zshrc .zshenv .zprofile .zlogin \
         .zlogout .kshrc .cshrc .tcshrc .config/fish config.fish profile.ps1 *_profile.ps1 .envrc .xinitrc .xprofile \
         .tmux.conf .gdbinit .lldbinit .Rprofile .ssh .config/autostart .config/systemd .local/bin \
         Library/LaunchAgents Programs/Startup",
    ),
    (
        "run by Python on its own",
        "*.pth sitecustomize.py usercustomize.py sitecustomize usercustomize conftest.py pytest.ini .pytest.ini \
         .pdbrc .pythonrc .pythonrc.py .ipython .jupyter pyvenv.cfg site-packages dist-packages *.pyc \
         bin/activate bin/activate.*",
    ),
    (
        "agent instructions or settings",
        "AGENTS.md AGENTS.override.md AGENT.md CLAUDE.md CLAUDE.local.md GEMINI.md QWEN.md SKILL.md \
         copilot-instructions.md .agents .claude .claude.json .claude-plugin .codex .gemini .cursor .cursorrules \
         .windsurf .windsurfrules .clinerules .roo .roomodes .continue .kiro .junie .amazonq .opencode opencode.json \
         .goosehints .aider.conf.yml .mcp.json mcp.json mcp_config.json claude_desktop_config.json fuelbox.toml",
    ),
];
