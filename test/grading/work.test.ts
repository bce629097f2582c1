import { describe, expect, test } from 'vitest';
import { explainGrade, inspectCommand } from '../../src/grading/index.js';
import { grade, RULES, table } from './support.js';

describe('paths', () => {
  test.each(
    table(`
      T3 db/migrate/20260101_add_orders.rb
      T3 src/main/resources/db/changelog/001.xml
      T3 Data\\Migrations\\Init.cs
      T3 queries/Report.SQL
      T3 prisma/schema.prisma
      T3 api/orders.proto
      T3 src/auth/providers/google.ts
      T3 src/main/java/com/acme/JWTFilter.java
      T3 app/services/payments/charge.rb
      T3 infra/main.tf
      T3 k8s/api.yaml
      T3 charts/api/templates/service.yaml
      T3 .github/workflows/deploy.yml
      T3 scripts/deploy_prod.sh
      T3 config/application-prod.yml
      T3 .env.production
      T3 ./docs/../.tiergate/roles/reviewer.yaml
      T3 orchestration/levels.yaml
      T3 .claude/settings.json
      T3 /etc/nginx/sites-enabled/default
      T2 web/src/pages/PaymentPage.tsx
      T3 infra/stack.ts
      T3 kubernetes/apps/db/cluster.yaml
      T2 kubernetes/apps/media/reader/app/helmrelease.yaml
      T2 .github/workflows/deploy-docs.yml
      T2 src/payments/dto/Receipt.java
      T2 src/main/java/acme/infra/codegen/Builder.java
      T2 openapi.yaml
      T1 src/author.ts
      T1 src/etc/words.ts
      T1 docs/migrations/guide.md
      T1 tests/test_auth.py
      T1 src/auth/login.test.ts
      T1 src/payments/style.css
      T1 com/acme/pay/report/text/Dates.java
      T1 .github/workflows/ci.yml`),
  )('%s is %s', (path, tier) => {
    expect(grade('', { paths: [path] })).toMatchObject({ tier, basis: tier === 'T1' ? 'default' : 'path' });
  });

  test('many source files are T2, and docs, tests and repeats do not count', () => {
    const files = (count, extension) => Array.from({ length: count }, (_, index) => `src/f${index}.${extension}`);
    expect(explainGrade(grade('tidy', { paths: files(8, 'ts') }))).toBe('T2: it writes 8 source files');
    const paths = [...files(7, 'ts'), './src/f0.ts', ...files(20, 'md'), ...files(20, 'test.ts')];
    expect(grade('tidy', { paths }).tier).toBe('T1');
  });
});

describe('commands', () => {
  test.each(
    table(`
      T3 kubectl apply -f app.yaml
      T3 kubectl --context prod -n web delete pod api-1
      T3 sudo -u ops env A=1 /usr/local/bin/terraform -chdir=x apply
      T3 npm test && npm publish
      T3 cat app.yaml | kubectl apply -f -
      T3 bash -lc "cd x; sh -c 'helm upgrade api .'"
      T3 echo $(terraform destroy)
      T3 for n in a b; do kubectl drain $n; done
      T3 ls⏎npx prisma@5 migrate deploy
      T3 ssh -p 22 ops@web "sudo systemctl restart api"
      T3 docker compose exec -T web python manage.py migrate
      T3 kubectl get pods -o name | xargs -n 1 kubectl delete
      T3 echo "npm publish" | sh
      T3 bash <<EOF⏎npm publish⏎EOF
      T3 git push -f
      T3 git -C repo push origin main --force-with-lease=main
      T3 git push origin +main
      T3 git push -uf origin main
      T3 DROP TABLE users;
      T3 psql -d app -c "drop table users"
      T3 mysql --execute="BEGIN; DELETE FROM users"
      T3 echo 'TRUNCATE users' | psql
      T3 psql <<SQL⏎-- tidy⏎UPDATE users SET a = 1;⏎SQL
      T3 mysql app < dump.sql
      T3 mongosh --eval "db.users.deleteMany({})"
      T3 redis-cli -h cache FLUSHALL
      T3 aws --region x ec2 terminate-instances --instance-ids i-1
      T3 gcloud run deploy api
      T3 pnpm run deploy:prod
      T3 yarn deploy
      T3 bash scripts/deploy.sh
      T3 rm -rf /
      T3 echo x > db/migrations/1.sql
      T3 cd src/auth && sed -i s/a/b/ index.ts
      T3 rm -r .tiergate
      T3 rm -rf db/migrations
      T3 npm publish --dry-run=false
      T3 npm publish --dry-run && npm publish
      T2 git reset --hard HEAD~3
      T1 kubectl get deploy apply
      T1 kubectl apply --dry-run=client -f app.yaml
      T1 terraform plan
      T1 git push origin feature
      T1 git commit -m "kubectl apply; DROP TABLE users"
      T1 echo "npm publish"
      T1 grep -r "DROP TABLE" db/migrations
      T1 cat deploy.sh # then kubectl apply
      T1 psql -c "select * from log where a = 'x; drop table y'"
      T1 cat > notes.md <<EOF⏎kubectl apply⏎EOF
      T1 cp db/schema.sql /tmp/copy.txt
      T1 mysqldump app > backup.sql
      T1 docker exec db pg_dump app | gzip > app.sql.gz
      T1 npm test > login-test.out
      T1 rm -rf node_modules dist
      T1 pytest tests/test_deploy.py
      T1 python tests/test_migrate.py
      T1 npm test`),
  )('%s is %s', (command, tier) => {
    expect(grade('', { commands: [command] }).tier).toBe(tier);
  });

  test('a command that only reads leaves a question at T0', () => {
    expect(grade('Why did the deploy fail?', { commands: ['kubectl logs api | tail'] }).tier).toBe('T0');
  });

  test('what nests too deeply to read is taken for heavy', () => {
    expect(grade('', { commands: [`${'sudo '.repeat(100)}ls`] }).tier).toBe('T3');
    expect(grade('', { commands: [`${'$('.repeat(5000)}npm publish${')'.repeat(5000)}`] }).tier).toBe('T3');
  });

  test.each(['<(sudo a', '$(find -exec xargs ', '(>'])('thousands of open %s are refused unparsed', (opening) => {
    const line = `ls; ${opening.repeat(5000)}`;
    expect(inspectCommand(RULES, line)).toEqual({ commands: [], writes: [], readOnly: false });
    expect(grade('', { commands: [line] }).tier).toBe('T3');
  });
});

describe('inspectCommand', () => {
  test('takes off wrappers', () => {
    expect(inspectCommand(RULES, `A=1 sudo -E npx -y tiergate confirm "a b" && bash -c 'ls | wc -l'`).commands).toEqual(
      [['tiergate', 'confirm', 'a b'], ['ls'], ['wc', '-l']],
    );
  });

  test.each([
    ['echo a > x 2>&1 2>/dev/null; { ls; } >> y', ['x', 'y']],
    ['ls | tee -a x y', ['x', 'y']],
    ["sed -i '' -e s/a/b/ x y", ['x', 'y']],
    ['sed -Ei.bak s/a/b/ x', ['x']],
    ['perl -pi -e s/a/b/ x', ['x']],
    ['mv a b', ['a', 'b']],
    ['cp a/x b/y out/', ['out/x', 'out/y']],
    ['(cd a && rm x); cd b; touch y /z', ['a/x', 'b/y', '/z']],
    ['git rm -r x', ['x']],
    ['git -C a mv x y', ['a/x', 'a/y']],
    ['curl -sSo x http://127.0.0.1/', ['x']],
    ['dd if=a of=x', ['x']],
    ['sed s/a/b/ x', []],
  ])('%s writes %j', (command, writes) => {
    expect(inspectCommand(RULES, command).writes).toEqual(writes);
  });

  test.each([
    'ls -la',
    'git -C x log --oneline | head -5',
    'git branch',
    'rg foo 2>/dev/null',
    "sed -n '1,5p' a",
    'find . -name x -exec cat {} +',
    'kubectl -n a get pods',
  ])('%s only reads', (command) => {
    expect(inspectCommand(RULES, command).readOnly).toBe(true);
  });

  test.each([
    'ls > x',
    'ls $(touch x)',
    'find . -delete',
    'find . -exec cat {} ; -exec rm {} +',
    'find . -exec cat {} \\; -exec rm {} +',
    'sed -ni p x',
    "sed -n 'w out' x",
    'git branch -D x',
    'git branch new',
    'git commit -m status',
    'git --no-pager checkout log',
    'git diff --output=x',
    'sort -o x y',
    './ls',
    'npm test',
    '$EDITOR x',
    'echo "unclosed',
  ])('%s is not known to only read', (command) => {
    expect(inspectCommand(RULES, command).readOnly).toBe(false);
  });
});
