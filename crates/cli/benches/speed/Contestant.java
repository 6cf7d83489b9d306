// A right contestant for 28697, written as people write them.
import java.io.*;
import java.util.*;

public class Contestant {
    static int n;
    static boolean[] full;
    static int[] place, at;

    static boolean put(int basket) {
        int before = (place[basket] + n - 1) % n, after = (place[basket] + 1) % n;
        int left = at[before], right = at[after];
        full[basket] = true;
        at[before] = right;
        at[after] = left;
        place[right] = before;
        place[left] = after;
        return basket % 2 == 0 || (full[left] && full[right]);
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        n = Integer.parseInt(new StringTokenizer(in.readLine()).nextToken());
        System.out.println("late");
        if (n % 2 == 1) {
            System.out.println("orakGo");
            return;
        }
        full = new boolean[n];
        place = new int[n];
        for (int basket = 0; basket < n; basket++) place[basket] = basket;
        at = place.clone();
        put(0);
        for (int next = 0, placed = 2; ; placed += 2) {
            while (full[next]) next = next + 2 == n ? 1 : next + 2;
            put(next);
            System.out.println(next + 1);
            String hers = placed == n ? null : in.readLine();
            if (hers == null || hers.equals("orakGo")) return;
            if (!put(Integer.parseInt(hers) - 1)) {
                System.out.println("orakGo");
                return;
            }
        }
    }
}
