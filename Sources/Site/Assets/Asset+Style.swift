import Display

extension Asset {
    static let style: Fragment = """
        :root {
          --page: #f4f5f8; --paper: #fff; --ink: #1a202a; --faint: #5b6472; --line: #e4e7ec; --accent: #1d56d0;
          --good: #146c36; --good-back: #e2f5e8; --bad: #b71f1f; --bad-back: #fde9e7;
          --caution: #8a4b05; --caution-back: #fdf1d7; --sun: #f0a818; --cloud: #aab4c3;
        }
        @media (prefers-color-scheme: dark) {
          :root {
            --page: #0e1116; --paper: #171b22; --ink: #e6e9ee; --faint: #9aa4b2; --line: #2a303b; --accent: #82b4ff;
            --good: #6fdc9b; --good-back: #14321f; --bad: #ff9a91; --bad-back: #3f1c1b;
            --caution: #f0c070; --caution-back: #382b10; --cloud: #7b8798;
          }
        }

        /* The frame */
        * { box-sizing: border-box; min-width: 0; }
        body {
          margin: 0; background: var(--page); color: var(--ink); font: 15px/1.45 system-ui, sans-serif;
          font-variant-numeric: tabular-nums; overflow-wrap: anywhere;
        }
        h1, h2, h3, p, ol, ul, dl, dd, figure { margin: 0; padding: 0; list-style: none; }
        h1 { font-size: 24px; }
        h2 { font-size: 16px; }
        h3 { margin: 18px 0 4px; font-size: 14px; }
        b { font-weight: 600; }
        a { color: var(--accent); text-decoration: none; }
        a:hover { text-decoration: underline; }
        :focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; border-radius: 4px; }
        small, .faint, .none, .more, .foot, footer { color: var(--faint); }
        small, .more, .foot, footer { font-size: 13px; font-weight: normal; }
        .skip { position: absolute; top: -60px; padding: 12px; background: var(--paper); }
        .skip:focus { top: 0; }
        .top { background: var(--paper); border-bottom: 1px solid var(--line); }
        .top > div, main { max-width: 1180px; margin: 0 auto; padding: 0 20px; }
        .top > div { display: flex; align-items: center; gap: 20px; white-space: nowrap; }
        .top nav { display: flex; flex: 1; }
        .top nav a { padding: 13px 10px; color: var(--faint); }
        .top nav a[aria-current] { color: var(--ink); box-shadow: inset 0 -2px var(--accent); }
        .brand { display: flex; flex: none; align-items: center; gap: 8px; color: var(--ink); font-weight: 700; }
        #live { padding: 8px 0; border: 0; background: none; color: var(--faint); font: inherit; cursor: pointer; }
        #live::before { content: "● "; }
        #live.live::before { color: var(--good); }
        #live.offline::before { color: var(--bad); }
        #outage {
          position: sticky; top: 0; z-index: 1; padding: 8px 20px; background: var(--bad-back); color: var(--bad);
          text-align: center;
        }
        main { padding-bottom: 32px; }
        .bar { display: flex; flex-wrap: wrap; align-items: center; gap: 8px 16px; margin: 20px 0 14px; }
        .bar form { margin-left: auto; }
        .facts { margin: -8px 0 14px; }
        .facts + .facts { margin-top: 0; }
        .panel, .card { padding: 14px 16px; border: 1px solid var(--line); border-radius: 12px; background: var(--paper); }
        .panel { margin-bottom: 14px; }
        .panel > header, .card > header {
          display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 6px 12px;
        }
        .panel > header { margin-bottom: 10px; }
        .halves { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(400px, 100%), 1fr)); gap: 0 14px; }
        .none { padding: 12px 0; }
        .more { margin-top: 6px; }
        .empty { display: grid; gap: 10px; padding: 80px 0; text-align: center; }

        /* Controls */
        input[type=search] {
          width: 210px; padding: 6px 10px; border: 1px solid var(--line); border-radius: 8px; background: var(--paper);
          color: inherit; font: inherit;
        }
        .choices { display: flex; flex-wrap: wrap; gap: 2px; }
        .choices a { padding: 4px 10px; border-radius: 8px; color: var(--faint); font-size: 14px; }
        .choices a[aria-current] { background: var(--line); color: var(--ink); }
        .pager { display: flex; justify-content: center; gap: 24px; padding: 12px 0; color: var(--faint); }
        .cards + .pager { padding: 0 0 14px; }

        /* States */
        .badges { display: flex; flex-wrap: wrap; gap: 4px; }
        .badge { padding: 1px 8px; border-radius: 10px; background: var(--line); font-size: 12px; font-weight: 600; }
        .badge.good { background: var(--good-back); color: var(--good); }
        .badge.caution { background: var(--caution-back); color: var(--caution); }
        .badge.bad { background: var(--bad-back); color: var(--bad); }
        .badge.alarm { background: var(--bad); color: var(--paper); }
        .notices { display: grid; gap: 6px; }
        .notices:not(:empty) { margin-bottom: 14px; }
        .notice {
          display: flex; flex-wrap: wrap; align-items: baseline; gap: 2px 10px; padding: 8px 14px;
          border: 1px solid var(--line); border-left: 4px solid var(--bad); border-radius: 8px; background: var(--paper);
        }
        .notice.caution { border-left-color: var(--sun); }
        .notice small { margin-left: auto; }
        .error { color: var(--bad); }

        /* Cards */
        .cards {
          display: grid; grid-template-columns: repeat(auto-fill, minmax(min(300px, 100%), 1fr)); gap: 14px;
          margin-bottom: 14px;
        }
        .card { display: flex; flex-direction: column; gap: 6px; }
        .card h2 a { color: var(--ink); }
        .foot { margin-top: auto; padding-top: 4px; }
        .headline { font-size: 17px; }
        .spark { display: block; width: 100%; height: 48px; }
        .spark .curve { vector-effect: non-scaling-stroke; }
        .quotes li { display: grid; grid-template-columns: 48px 1fr 88px; align-items: center; gap: 10px; height: 42px; }
        .quotes .spark { height: 30px; }
        .quotes .number { display: flex; justify-content: flex-end; }
        .number { text-align: right; white-space: nowrap; }

        /* Weather */
        .now { display: flex; align-items: center; gap: 12px; }
        .big { font-size: 28px; font-weight: 600; line-height: 1.1; }
        .sky { width: 28px; height: 28px; fill: none; stroke-width: 2; stroke-linecap: round; }
        .now .sky { flex: none; width: 56px; height: 56px; }
        .panel .now { margin-bottom: 8px; }
        .sun { fill: var(--sun); stroke: var(--sun); }
        .moon, .bolt { fill: var(--sun); }
        .cloud { fill: var(--cloud); }
        .mist { stroke: var(--cloud); }
        .drops { stroke: var(--accent); }
        .wet { color: var(--accent); }
        .strip { display: flex; white-space: nowrap; }
        .strip li { display: grid; flex: 1; align-content: start; justify-items: center; line-height: 1.3; }
        .hours { margin-top: 20px; }
        .hours li { gap: 4px; }
        .week li {
          display: grid; grid-template-columns: 56px 28px 62px 34px 1fr 34px; align-items: center; gap: 6px;
          white-space: nowrap;
        }
        .week .faint { text-align: right; }
        .range { width: 100%; height: 10px; stroke: var(--line); stroke-width: 6; stroke-linecap: round; }
        .warm { stroke: var(--sun); }

        /* Data */
        figure { max-width: 640px; margin-bottom: 8px; }
        figcaption small { display: block; }
        figure .plot { display: block; width: 100%; }
        .pairs { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(330px, 100%), 1fr)); gap: 0 28px; }
        .pairs div { display: flex; gap: 4px 16px; justify-content: space-between; padding: 5px 0; }
        .pairs div, th, td, .chart li + li, .stories li + li, .timeline li + li { border-top: 1px solid var(--line); }
        .pairs dt { flex: none; max-width: 60%; }
        dt { color: var(--faint); }
        .scroll { overflow-x: auto; }
        table { width: 100%; border-collapse: collapse; font-size: 14px; overflow-wrap: break-word; }
        th, td { max-width: 420px; padding: 5px 16px 5px 0; vertical-align: top; }
        th { border: 0; color: var(--faint); font-weight: normal; white-space: nowrap; }
        th.text { text-align: left; }
        .chart li { display: flex; align-items: center; gap: 10px; padding: 5px 0; }
        .chart li > :not(.song) { flex: none; }
        .chart img { border-radius: 6px; object-fit: cover; }
        .rank { min-width: 22px; color: var(--faint); text-align: right; }
        .song { display: grid; flex: 1; line-height: 1.3; }
        .song > * { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
        .song a, .stories a { color: var(--ink); }
        .move { min-width: 40px; color: var(--faint); font-size: 13px; text-align: right; }
        .move.up { color: var(--good); }
        .move.down { color: var(--bad); }
        .move.new { color: var(--accent); }
        .stories li { padding: 6px 0; }
        .panel .stories a { font-weight: 600; }

        /* Events */
        .timeline li { padding: 8px 0; }
        .told { display: flex; align-items: baseline; justify-content: space-between; gap: 12px; }
        .told b { margin-right: 4px; }
        .when { flex: none; color: var(--faint); font-size: 13px; }
        .review { display: grid; gap: 4px; margin-top: 6px; font-size: 14px; }
        .record { padding: 3px 10px; border-left: 3px solid var(--line); }
        .record.added { border-color: var(--good); }
        .record.removed { border-color: var(--bad); }
        .record.added > .title b::before { content: "+ "; color: var(--good); }
        .record.removed > .title b::before { content: "− "; color: var(--bad); }
        summary { cursor: pointer; list-style: none; }
        summary::after { content: " ▸"; color: var(--faint); }
        [open] > summary::after { content: " ▾"; }
        .record dl { display: grid; grid-template-columns: fit-content(35%) 1fr; gap: 3px 14px; }
        .record i { color: var(--faint); font-style: normal; }
        del, ins { padding: 1px 4px; border-radius: 4px; box-decoration-break: clone; }
        del { background: var(--bad-back); color: var(--bad); }
        del:has(+ i), .removed del, ins { text-decoration: none; }
        ins { background: var(--good-back); color: var(--good); }

        @media (max-width: 560px) {
          .top > div, main { padding-inline: 12px; }
          .top > div { gap: 8px; }
          .top nav a { padding-inline: 7px; }
          .panel, .card { padding: 12px; }
          form, input[type=search] { width: 100%; }
          .hours small { font-size: 11px; }
          figure .plot { font-size: 14px; }
        }
        """
}
