# The cloud providers' clients.
version: 1
programs:
  aws:
    always: network_egress
    syntax: abbreviations
    options: >-
      --profile= --region= --output= --query= --color= --debug --no-verify-ssl --no-paginate
      --no-sign-request --cli-read-timeout= --cli-connect-timeout= --cli-binary-format=
      --cli-auto-prompt --no-cli-auto-prompt
    with:
      --no-cli-pager: harmless
      --endpoint-url= $AWS_ENDPOINT_URL: url
      --ca-bundle=: read
      $AWS_PAGER: helper
    operands: aws-value...
    commands:
      s3:
        options: >-
          --exclude= --include= --acl= --quiet --storage-class= --content-type= --cache-control=
          --content-disposition= --content-encoding= --content-language= --expires= --metadata=
          --metadata-directive= --source-region= --sse-kms-key-id= --expected-size= --page-size=
          --checksum-algorithm= --only-show-errors --no-progress --follow-symlinks --force
        with: {--recursive: recursive, --dryrun: dry-run}
        commands:
          cp mv: {reader: remote-ends}
          sync: {does: recursive, options: --delete, reader: remote-ends}
          ls rm mb rb presign: {operands: text...}
      s3api:
        operands: aws-value...
        commands: {get-object: {options: --bucket= --key=, operands: write}}
      lambda:
        operands: aws-value...
        commands:
          invoke:
            options: --function-name= --invocation-type= --log-type= --qualifier=
            with: {--payload=: aws-value}
            operands: output
      help: {always: none}
      configure:
        always: none
        commands: {get export-credentials: secret_access, set import: write:~/.aws/config}
      codeartifact rds:
        operands: aws-value...
        commands: {get-authorization-token generate-db-auth-token: secret_access}
      secretsmanager:
        operands: aws-value...
        commands: {get-secret-value batch-get-secret-value: secret_access}
      ssm: {operands: aws-value..., with: {--with-decryption: secret_access}}
      sts: {commands: {get-session-token assume-role get-federation-token: secret_access}}
      ecr:
        operands: aws-value...
        commands: {get-login-password get-authorization-token: secret_access}
      eks:
        operands: aws-value...
        commands: {get-token: secret_access, update-kubeconfig: write:~/.kube/config}
      iam: {operands: aws-value..., commands: {create-access-key: secret_access}}
  gcloud:
    always: network_egress
    options: >-
      --project= --account= --configuration= --billing-project= --impersonate-service-account=
      --format= --flatten= --filter= --verbosity= --region= --zone= --log-http --trace-token=
    with:
      -q|--quiet: harmless
      --flags-file= --key-file= --access-token-file= --data-file= --cred-file=: read
      --*-from-file=: named-file
      --out-file= --output-file=: output
    operands: file...
    commands:
      alpha beta preview: {like: gcloud, respell: qualifier}
      auth:
        commands:
          print-access-token print-identity-token: secret_access
          application-default: {commands: {print-access-token: secret_access}}
      secrets: {operands: file..., commands: {versions: {commands: {access: secret_access}}}}
      iam:
        operands: file...
        commands:
          service-accounts:
            commands: {keys: {commands: {create: {does: secret_access, operands: output}}}}
      container:
        operands: file...
        commands: {clusters: {commands: {get-credentials: write:~/.kube/config}}}
      compute:
        operands: file...
        commands:
          scp copy-files: {with: {--recurse: recursive, --dry-run: dry-run}, reader: remote-ends}
      components: {commands: {install update reinstall remove: package_install}}
      config: {always: none, commands: {set unset: write:~/.config/gcloud/configurations}}
      version help: {always: none}
      storage:
        operands: file...
        commands:
          cp mv: &copy {with: {-r|-R|--recursive: recursive}, reader: remote-ends}
          rsync:
            does: recursive
            options: -r|-R|--recursive --delete-unmatched-destination-objects|--delete -x|--exclude=
            with: {--dry-run: dry-run}
            reader: remote-ends
  gsutil:
    always: network_egress
    syntax: private
    options: -m -q -o= -h= -u= -i=
    commands:
      cp mv: {<<: *copy, options: -n -c -a= -z= -j= -s=}
      rsync:
        does: recursive
        options: -r|-R -c -u -d|--delete -x= -a=
        with: {-n: dry-run}
        reader: remote-ends
  azcopy: {always: network_egress, commands: {copy|cp sync: {does: recursive, reader: remote-ends}}}
  az:
    always: network_egress
    options: >-
      --subscription= -g|--resource-group= -n|--name= -o|--output= --query= --debug --verbose
      -y|--yes
    with: {--only-show-errors: harmless, --url|--uri=: link}
    operands: file...
    commands:
      rest:
        with:
          -u|--url|--uri=: link
          -m|--method=: any-case
          -b|--body=: at-file
          --output-file=: write
      account: {commands: {get-access-token: secret_access}}
      ad:
        commands: {sp app: {commands: {create-for-rbac credential: secret_access}}}
      acr:
        operands: file...
        commands: {credential: secret_access, login: {with: {-t|--expose-token: secret_access}}}
      aks: {operands: file..., commands: {get-credentials: write:~/.kube/config}}
      keyvault:
        operands: file...
        commands:
          secret:
            operands: file...
            commands:
              show: secret_access
              download backup: {does: secret_access, with: {-f|--file=: write}}
      storage:
        operands: file...
        commands:
          account: {commands: {keys show-connection-string generate-sas: secret_access}}
          blob file:
            operands: file...
            commands:
              download: {with: {-f|--file= --dest=: write}}
              download-batch: {with: {-d|--destination=: unpack}}
              upload-batch sync: {with: {-s|--source=: read-tree}}
              generate-sas: secret_access
      extension: {commands: {add update: package_install}}
      upgrade: package_install
      version: {always: none}
